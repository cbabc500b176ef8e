#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "types/time_zone.h"
#include "types/value.h"

// Values in the Variant binary encoding of Spark and Parquet. A slot holds the metadata, which is the
// dictionary of keys, and then the value.
namespace skiff {
enum class VariantKind : uint8_t { kNull, kScalar, kUuid, kArray, kObject };

/// The numbers of the encoding's primitive types.
enum class VariantPrimitive : uint8_t {
  kNull,
  kTrue,
  kFalse,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kDouble,
  kDecimal4,
  kDecimal8,
  kDecimal16,
  kDate,
  kTimestamp,
  kTimestampNtz,
  kFloat,
  kBinary,
  kString,
  kUuid = 20,
};

/// A view of a value. Every read is checked, and throws MALFORMED_VARIANT.
class Variant {
 public:
  explicit Variant(std::string_view slot);
  Variant(std::string_view metadata, std::string_view value);

  std::string_view metadata() const { return metadata_; }
  /// Without any bytes that follow it.
  std::string_view value() const;
  VariantKind kind() const;
  /// A kScalar's value: any integer is a long, and a decimal has no trailing zeros. A kUuid gives its text.
  Value scalar() const;
  /// An array's elements, or an object's members, which are in the order of their keys.
  size_t size() const;
  Variant item(size_t index) const;
  std::string_view key(size_t index) const;
  std::optional<Variant> find(std::string_view key) const;

  void append_json(std::string& out, const TimeZone& zone) const;
  std::string json(const TimeZone& zone) const;

 private:
  struct Layout;
  Layout layout() const;

  std::string_view metadata_;
  std::string_view value_;
  int depth_ = 0;
};
}  // namespace skiff
