#pragma once
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace skiff {
using Int128 = __int128;
using UInt128 = unsigned __int128;

enum class TypeId : uint8_t {
  kNull,     ///< Stored as kInt8, every row null.
  kBoolean,  ///< Stored as kInt8, 0 or 1.
  kByte,
  kShort,
  kInt,
  kLong,
  kFloat,
  kDouble,
  kDecimal,  ///< The unscaled value: kInt64 up to 18 digits, else kInt128.
  kString,
  kBinary,
  kDate,               ///< kInt32 days since 1970.
  kTimestamp,          ///< kInt64 microseconds since 1970 in UTC.
  kTimestampNtz,       ///< kInt64 microseconds.
  kTime,               ///< kInt64 nanoseconds since midnight.
  kYearMonthInterval,  ///< kInt32 months.
  kDayTimeInterval,    ///< kInt64 microseconds.
  kCalendarInterval,   ///< A CalendarInterval, bit-cast to kInt128.
  kVariant,            ///< Stored as kString: see types/variant.h.
  kGeometry,           ///< Stored as kString: the SRID in 4 bytes, then WKB.
  kGeography,
  kArray,
  kMap,  ///< Stored as a list of struct<key, value>.
  kStruct,
};

/// How values lie in memory. Inner loops are templated on this, never on TypeId.
enum class Physical : uint8_t {
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kInt128,
  kFloat,
  kDouble,
  kString,
  kList,
  kStruct
};

enum class IntervalField : uint8_t { kYear, kMonth, kDay, kHour, kMinute, kSecond };

struct CalendarInterval {
  int32_t months;
  int32_t days;
  int64_t microseconds;
};

/// The limit on a string's length. Only columns of tables keep one; a query sees them as plain strings.
enum class LengthLimit : uint8_t { kNone, kChar, kVarchar };

/// Names a way to compare strings; see types/collation.h.
using CollationId = uint16_t;
constexpr CollationId kBinaryCollation = 0;

struct Field;

/// One of Spark's data types: an immutable value that is cheap to copy.
class Type {
 public:
  static constexpr int kMaxPrecision = 38;
  static constexpr int kMaxNarrowPrecision = 18;

  /// A type without parameters; a decimal, time or interval gets Spark's defaults.
  Type(TypeId id = TypeId::kNull);
  static Type decimal(int precision, int scale);
  static Type time(int precision);
  static Type interval(IntervalField start, IntervalField end);
  static Type string(CollationId collation, LengthLimit limit = LengthLimit::kNone, int length = 0);
  /// kGeometry or kGeography.
  static Type spatial(TypeId id, int srid);
  static Type array(Type element, bool contains_null = true);
  static Type map(Type key, Type value, bool value_contains_null = true);
  static Type structure(std::vector<Field> fields);

  TypeId id() const { return id_; }
  Physical physical() const;
  int precision() const { return first_; }
  int scale() const { return second_; }
  IntervalField start_field() const { return static_cast<IntervalField>(first_); }
  IntervalField end_field() const { return static_cast<IntervalField>(second_); }
  CollationId collation() const { return id_ == TypeId::kString ? second_ : kBinaryCollation; }
  LengthLimit length_limit() const { return static_cast<LengthLimit>(id_ == TypeId::kString ? first_ : 0); }
  int length() const { return third_; }
  int srid() const { return third_; }
  /// The JSON of the user-defined type that this type stores, or empty.
  const std::string& user_type() const;
  Type with_user_type(std::string json) const;
  /// A struct's fields; an array's one element; a map's key and value; else none.
  const std::vector<Field>& fields() const;
  /// What a kList vector's child holds: an array's element, or a map's struct<key, value>.
  Type element() const;

  bool is(TypeId id) const { return id_ == id; }
  bool is_integral() const { return id_ >= TypeId::kByte && id_ <= TypeId::kLong; }
  bool is_floating() const { return id_ == TypeId::kFloat || id_ == TypeId::kDouble; }
  bool is_numeric() const { return id_ >= TypeId::kByte && id_ <= TypeId::kDecimal; }
  bool is_nested() const { return id_ >= TypeId::kArray; }

  /// Exact equality, with nested names and nullability.
  bool operator==(const Type& other) const;
  /// Equality but for nested names, nullability and user types: vectors of such types can be mixed and
  /// compared.
  bool same_shape(const Type& other) const;
  /// This type with all that is nested in it nullable.
  Type as_nullable() const;
  /// Spark's simpleString: "int", "decimal(10,2)", "struct<a:array<bigint>>".
  std::string name() const;
  /// Spark's SQL spelling: "INT", "STRUCT<a: ARRAY<BIGINT> NOT NULL>".
  std::string sql() const;

 private:
  struct Details;

  TypeId id_;
  uint8_t first_ = 0;
  uint16_t second_ = 0;
  int32_t third_ = 0;
  std::shared_ptr<const Details> details_;
};

struct Field {
  std::string name;
  Type type;
  bool nullable = true;
  std::string metadata{};  ///< JSON, or empty.

  bool operator==(const Field& other) const = default;
};
using Schema = std::vector<Field>;

/// `name`, in backticks unless it is a plain identifier.
std::string quote_if_needed(const std::string& name);
}  // namespace skiff
