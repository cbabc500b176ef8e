#pragma once
#include "formats/parquet/column_plan.h"
#include "formats/parquet/page_reader.h"
#include "formats/parquet/rle_decoder.h"
#include "formats/parquet/slot_writer.h"

namespace skiff::parquet {
/// The levels of a leaf's entries in some rows, and the values that go with them.
struct LeafRows {
  std::vector<uint32_t> definitions;
  std::vector<uint32_t> repetitions;
  VectorPtr values;  ///< Flat, with a row for each entry that starts one. Absent if only levels are read.
};

/// Whether an entry starts a row of `node`, which is the leaf or holds it.
inline bool starts_row(const LeafRows& leaf, size_t entry, const SchemaNode& node) {
  return leaf.repetitions[entry] <= node.row_repetition && leaf.definitions[entry] >= node.row_definition;
}

struct NodeRows {
  RowIndex size = 0;
  Buffer validity;  ///< Absent if none is null.
};
NodeRows find_rows(const LeafRows& leaf, const SchemaNode& node);

/// Reads one column chunk, forward only. Pages that hold no wanted row are not decompressed.
/// Everything passed to the constructor outlives it.
class LeafReader {
 public:
  LeafReader(const InputFile& file, const ColumnChunk& chunk, const ColumnPlan& plan);

  /// The rows `first_row + rows[i]` of a top-level column of a plain type, in any encoding.
  VectorPtr read_selected(int64_t first_row, const Selection& rows);
  /// Consecutive rows of a leaf of a nested column.
  LeafRows read_nested(int64_t first_row, size_t count);

 private:
  void next_page();
  void open_page();
  RleDecoder open_levels(Buffer& body, PageEncoding encoding, uint32_t highest) const;
  void load_dictionary();
  /// Moves to a row of a leaf that does not repeat.
  void seek(int64_t row);
  /// Passes `rows` rows of a leaf that repeats, adding their entries to `out` if there is one.
  void pass_repeated(size_t rows, LeafRows* out);
  void pass_entries(size_t count, LeafRows* out);
  /// Reads rows of the current page that may be null, and marks those that are not in `validity`.
  void read_nullable(const Selection& rows, size_t begin, size_t end, const Buffer& validity);

  void begin_output(size_t capacity);
  void reserve_output(size_t capacity);
  void skip_values(size_t count);
  void take_values(size_t count);
  void take_values(Picks picks);
  uint32_t* next_code();
  void accept_codes(size_t count);
  size_t claim_values(size_t count);
  /// The output so far, with every pending code looked up.
  SlotWriter& slots();
  VectorPtr finish_as_dictionary(RowIndex size, const Buffer& validity);

  const ColumnPlan* plan_;
  const SchemaNode* node_;
  int64_t chunk_entries_;
  PageReader pages_;

  // The current page. Positions count entries from the chunk's start.
  int64_t position_ = 0;
  int64_t page_end_ = 0;
  int64_t row_ = 0;  ///< Of a leaf that repeats.
  RleDecoder definitions_;
  RleDecoder repetitions_;
  Buffer peeked_;  ///< Repetition levels from `position_` on that have been decoded.
  std::span<const uint32_t> peeked_levels_;
  bool is_coded_ = false;
  RleDecoder codes_;
  StoredValues values_;
  size_t next_value_ = 0;

  StoredValues dictionary_;
  VectorPtr base_;  ///< The dictionary as a vector, once it has been handed out.

  // The output being made: slots, then codes that have not been looked up.
  size_t capacity_ = 0;
  std::optional<SlotWriter> slots_;
  Buffer pending_;
  size_t pending_count_ = 0;
};
}  // namespace skiff::parquet
