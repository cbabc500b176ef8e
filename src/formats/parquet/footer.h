#pragma once
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/parquet/codec.h"
#include "storage/held_ranges.h"

namespace parquet {
class FileMetaData;
}

namespace skiff::parquet {
/// The numbers are the format's own.
enum class StoredType : uint8_t {
  kBoolean,
  kInt32,
  kInt64,
  kInt96,
  kFloat,
  kDouble,
  kByteArray,
  kFixedBytes
};

/// An INT96 timestamp is the nanoseconds of a day, then that day's Julian number.
constexpr int64_t kJulianDayOf1970 = 2'440'588;

/// The logical types that decide a leaf's type in Spark.
enum class Annotation : uint8_t {
  kNone,
  kText,
  kSigned,
  kUnsigned,
  kDecimal,
  kDate,
  kTime,
  kTimestamp,
  kAlwaysNull,
  kGeometry,
  kGeography,
  kOther,
};

struct LeafType {
  StoredType stored = StoredType::kInt32;
  uint32_t width = 0;  ///< The bytes of a value: 1 for a boolean and 0 for a byte array.
  Annotation annotation = Annotation::kNone;
  int precision = 0;  ///< An integer's bits, a decimal's digits, a time's digits of a second, or an SRID.
  int scale = 0;
  bool is_utc = false;
  std::string description;  ///< For messages.
};

enum class NodeKind : uint8_t { kLeaf, kStruct, kList, kMap, kVariant, kUnknownGroup };

/// A field of the file, with the format's several layouts of a list reduced to one. A list has one
/// child, and a map has one struct of key and value.
struct SchemaNode {
  std::string name;
  int field_id = -1;
  NodeKind kind = NodeKind::kLeaf;
  uint32_t defined_level = 0;  ///< The least definition level at which it is not null.
  /// An entry of a leaf below starts a row of this node if its definition level is at least
  /// `row_definition` and its repetition level at most `row_repetition`.
  uint32_t row_definition = 0;
  uint32_t row_repetition = 0;
  size_t leaf = 0;  ///< A leaf's place among the file's leaves.
  LeafType type;
  std::vector<SchemaNode> children;
};

/// What a writer noted of a chunk or page. Bounds are plain-encoded, and absent unless they can be trusted.
struct StoredStatistics {
  std::optional<std::string> min;
  std::optional<std::string> max;
  std::optional<int64_t> nulls;
};

struct ColumnChunk {
  ByteRange pages;
  ByteRange column_index;
  ByteRange offset_index;
  uint64_t bloom_filter_offset = 0;  ///< 0 if it has none.
  uint64_t uncompressed_bytes = 0;
  int64_t entries = 0;
  Compression compression = Compression::kNone;
  bool has_plain_pages = false;    ///< Known to have data pages that do not use its dictionary.
  bool has_signed_bounds = false;  ///< As old writers gave them, whatever the type.
  StoredStatistics statistics;
};

struct RowGroup {
  int64_t rows = 0;
  int64_t first_row = 0;
  std::vector<ColumnChunk> chunks;  ///< One for each leaf.
};

struct IndexedPage {
  int64_t first_row = 0;
  StoredStatistics statistics;
};

/// All of a footer but its row groups, which the files of a table mostly have in common. Immutable.
struct FileSchema {
  std::string stored;
  SchemaNode root;
  std::map<std::string, std::string, std::less<>> properties;
  std::shared_ptr<const ::parquet::FileMetaData> parsed;
  std::vector<bool> has_sound_statistics;  ///< For each leaf: some writers are known to have erred.
};

struct Footer {
  std::shared_ptr<const FileSchema> schema;
  std::vector<RowGroup> row_groups;
};

/// The result shares `likely`, which may be null, if the file has that schema.
Footer read_footer(const InputFile& file, const std::shared_ptr<const FileSchema>& likely);

/// A chunk's data pages, with ascending first rows; none if the file has no page index for it.
std::vector<IndexedPage> read_page_index(const InputFile& file, const Footer& footer, const RowGroup& group,
                                         size_t leaf);
}  // namespace skiff::parquet
