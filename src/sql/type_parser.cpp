#include "sql/type_parser.h"

#include "sql/char_types.h"
#include "types/collation.h"
#include "types/json_string.h"
#include "types/spatial.h"

namespace skiff {
namespace {
constexpr std::pair<std::string_view, TypeId> kPlainTypes[] = {{"void", TypeId::kNull},
                                                               {"boolean", TypeId::kBoolean},
                                                               {"tinyint", TypeId::kByte},
                                                               {"byte", TypeId::kByte},
                                                               {"smallint", TypeId::kShort},
                                                               {"short", TypeId::kShort},
                                                               {"int", TypeId::kInt},
                                                               {"integer", TypeId::kInt},
                                                               {"bigint", TypeId::kLong},
                                                               {"long", TypeId::kLong},
                                                               {"float", TypeId::kFloat},
                                                               {"real", TypeId::kFloat},
                                                               {"double", TypeId::kDouble},
                                                               {"binary", TypeId::kBinary},
                                                               {"variant", TypeId::kVariant},
                                                               {"date", TypeId::kDate},
                                                               {"timestamp_ltz", TypeId::kTimestamp},
                                                               {"timestamp_ntz", TypeId::kTimestampNtz}};

Field read_field(TokenCursor& in) {
  Field field{.name = in.name()};
  in.accept(":");
  field.type = read_stored_type(in);
  field.nullable = !in.accept_all({"not", "null"});
  if (in.accept("comment")) field.metadata = str_cat("{\"comment\":", json_string(in.string()), "}");
  return field;
}

Type read_nested(TokenCursor& in, std::string_view kind, size_t first) {
  if (kind == "struct" && (in.accept("<>") || in.accept_all({"<", ">"}))) return Type::structure({});
  if (!in.accept("<")) {
    const std::string_view shape = kind == "array" ? "ARRAY" : kind == "map" ? "MAP" : "STRUCT";
    in.fail(first, str_cat("INCOMPLETE_TYPE_DEFINITION.", shape),
            str_cat(shape, " needs its contents, in <>."));
  }
  Type type =
      kind == "struct" ? Type::structure(in.list([&] { return read_field(in); })) : read_stored_type(in);
  if (kind == "array") type = Type::array(type);
  if (kind == "map") {
    in.expect(",");
    type = Type::map(type, read_stored_type(in));
  }
  in.expect(">");
  return type;
}

Type checked_decimal(const TokenCursor& in, size_t first, const std::vector<int32_t>& sizes) {
  const int32_t precision = sizes.empty() ? 10 : sizes[0];
  const int32_t scale = sizes.size() < 2 ? 0 : sizes[1];
  if (scale > precision) {
    in.fail(first, "_LEGACY_ERROR_TEMP_1228", "A decimal's scale cannot be greater than its precision.");
  }
  if (precision > Type::kMaxPrecision) {
    throw SparkError(ErrorKind::kArithmetic, "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
                     str_cat("A decimal has at most 38 digits, not ", precision, "."));
  }
  return Type::decimal(precision, scale);
}

}  // namespace

std::string read_collation_name(TokenCursor& in) {
  const std::vector<std::string> parts = in.multipart_name();
  const bool built_in =
      parts.size() == 3 && ascii_lower(parts[0]) == "system" && ascii_lower(parts[1]) == "builtin";
  if (!built_in) collation_named(str_join(parts, ".", std::identity()));
  return parts.back();
}

Schema read_columns(TokenCursor& in) {
  return without_length_limits(Type::structure(in.list([&] { return read_field(in); }))).fields();
}

std::optional<IntervalField> interval_field_named(std::string_view word) {
  constexpr std::string_view kNames[] = {"year", "month", "day", "hour", "minute", "second"};
  if (word.ends_with('s')) word.remove_suffix(1);
  for (size_t i = 0; i < std::size(kNames); ++i) {
    if (word == kNames[i]) return static_cast<IntervalField>(i);
  }
  return std::nullopt;
}

Type read_interval_fields(TokenCursor& in, std::string_view condition_if_reversed) {
  const size_t first = in.position();
  const auto read = [&] {
    const auto field = interval_field_named(in.peek().text);
    if (!field) in.fail_syntax("an interval field");
    in.next();
    return *field;
  };
  const IntervalField start = read();
  if (!in.accept("to")) return Type::interval(start, start);
  const IntervalField end = read();
  if (end <= start || (start <= IntervalField::kMonth) != (end <= IntervalField::kMonth)) {
    in.fail(first, condition_if_reversed, str_cat("There is no interval of ", in.text_from(first), "."));
  }
  return Type::interval(start, end);
}

Type read_type(TokenCursor& in) { return without_length_limits(read_stored_type(in)); }

Type read_stored_type(TokenCursor& in) {
  const TokenCursor::Nesting nesting(in);
  const size_t first = in.position();
  const std::string word = ascii_lower(in.name());
  if (word == "array" || word == "map" || word == "struct") return read_nested(in, word, first);
  if (word == "interval") {
    if (!interval_field_named(in.peek().text)) return TypeId::kCalendarInterval;
    return read_interval_fields(in, "_LEGACY_ERROR_TEMP_0028");
  }
  if ((word == "geometry" || word == "geography") && in.accept("(")) {
    const TypeId id = word == "geometry" ? TypeId::kGeometry : TypeId::kGeography;
    const int srid = in.accept("any") ? kAnySrid : checked_srid(id, in.integer());
    in.expect(")");
    return Type::spatial(id, srid);
  }
  std::vector<int32_t> sizes;
  if (in.accept("(")) {
    sizes = in.list([&] { return in.integer(); });
    in.expect(")");
  }
  if ((word == "decimal" || word == "dec" || word == "numeric") && sizes.size() <= 2) {
    return checked_decimal(in, first, sizes);
  }
  const bool sized_string = word == "char" || word == "character" || word == "varchar";
  if (sized_string && sizes.empty()) {
    in.fail(first, "DATATYPE_MISSING_SIZE", str_cat(word, " needs a length, as in ", word, "(10)."));
  }
  if ((sized_string && sizes.size() == 1) || (word == "string" && sizes.empty())) {
    const CollationId collation =
        in.accept("collate") ? collation_named(read_collation_name(in)) : kBinaryCollation;
    if (!sized_string) return Type::string(collation);
    return Type::string(collation, word == "varchar" ? LengthLimit::kVarchar : LengthLimit::kChar, sizes[0]);
  }
  if (word == "time" && sizes.size() <= 1) {
    in.accept_all({"without", "time", "zone"});
    if (sizes.empty()) return TypeId::kTime;
    if (sizes[0] > 6)
      in.fail(first, "UNSUPPORTED_TIME_PRECISION", "A time has at most 6 digits of fraction.");
    return Type::time(sizes[0]);
  }
  if (word == "timestamp" && sizes.empty()) {
    if (in.accept_all({"with", "local", "time", "zone"})) return TypeId::kTimestamp;
    return in.accept_all({"without", "time", "zone"}) ? TypeId::kTimestampNtz : in.settings().timestamp_type;
  }
  for (const auto& [name, id] : kPlainTypes) {
    if (word == name && sizes.empty()) return id;
  }
  in.fail(first, "UNSUPPORTED_DATATYPE", str_cat("There is no type ", in.text_from(first), "."));
}
}  // namespace skiff
