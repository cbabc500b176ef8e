#include "codecs/csv/decoder.h"

#include <algorithm>

#include "codecs/bad_records.h"
#include "codecs/json/inference.h"
#include "codecs/quick_scalars.h"
#include "codecs/scalar_text.h"
#include "errors/spark_error.h"
#include "types/decimal.h"
#include "types/real_text.h"
#include "types/spatial.h"
#include "types/text_cursor.h"

namespace skiff {
namespace {
using enum TypeId;

/// The field as a cast would spell the same double; empty, which is no number, for a word that only casts
/// take.
std::string_view csv_real_text(std::string_view text, const CsvOptions& options) {
  if (text == options.nan_value) return "NaN";
  if (text == options.positive_infinity) return "Infinity";
  if (text == options.negative_infinity) return "-Infinity";
  const bool word = std::ranges::none_of(text, is_ascii_digit);
  return word && !text.contains("NaN") && !text.contains("Infinity") ? "" : text;
}
}  // namespace

CsvDecoder::CsvDecoder(Type type, CsvOptions options)
    : type_(std::move(type)),
      options_(std::move(options)),
      corrupt_column_(find_corrupt_column(type_, options_)) {
  for (const Field& field : type_.fields()) {
    if (!field.type.is_nested() && !is_spatial(field.type)) continue;
    throw SparkError(ErrorKind::kUnsupportedOperation, "UNSUPPORTED_DATATYPE",
                     str_cat("CSV cannot hold the field `", field.name, "` of type ", field.type.sql(), '.'));
  }
}

bool append_csv_field(std::string_view text, const Type& type, const CsvOptions& options,
                      VectorBuilder& out) {
  const bool null = text == options.null_value;
  if (!null &&
      append_scalar_text(type.is_floating() ? csv_real_text(text, options) : text, type, options, out))
    return true;
  out.append_null();
  return null;
}

bool CsvDecoder::decode(std::string_view record, CsvTokenizer& scratch, VectorBuilder& out) const {
  const Schema& columns = type_.fields();
  const std::span<const std::string_view> fields =
      scratch.split(record) ? scratch.fields() : scratch.fields().first(0);
  bool good = fields.size() == columns.size() - (corrupt_column_ ? 1 : 0);
  for (size_t column = 0, next = 0; column < columns.size(); ++column) {
    if (column == corrupt_column_) continue;
    const std::string_view text = next < fields.size() ? fields[next++] : options_.null_value;
    good = append_csv_field(text, columns[column].type, options_, out.child(column)) && good;
  }
  if (!good && options_.fail_fast) throw_malformed_record("CSV", record);
  if (corrupt_column_)
    good ? out.child(*corrupt_column_).append_null() : out.child(*corrupt_column_).append_string(record);
  out.close_row();
  return good;
}

Type infer_csv_type(std::string_view field, const CsvOptions& options) {
  if (field.empty() || field == options.null_value) return kNull;
  if (whole_number<int32_t>(field)) return kInt;
  if (whole_number<int64_t>(field)) return kLong;
  if (const auto number = parse_decimal(field);
      number && number->exponent == 0 && number->digits.size() <= Type::kMaxPrecision)
    return Type::decimal(std::max(static_cast<int>(number->digits.size()), 1), 0);
  if (parse_double(csv_real_text(field, options))) return kDouble;
  if (options.prefers_date && spells_date(field, options)) return kDate;
  if (const auto timestamp = timestamp_type_of(field, options)) return *timestamp;
  const std::string word = ascii_lower(field);
  return word == "true" || word == "false" ? kBoolean : kString;
}

void widen_csv_type(Type& type, std::string_view field, const CsvOptions& options) {
  if (field.empty() || (type.is(kInt) && quick_integer<int32_t>(field)) ||
      (type.is(kLong) && quick_integer<int64_t>(field)) || (type.is(kDouble) && quick_real<double>(field)) ||
      (type.is(kDate) && !options.date.parse && quick_date(field)) ||
      (type.is(kBoolean) && (field == "true" || field == "false")) || field == options.null_value)
    return;
  // Spark tries only the types from the one so far onwards.
  if (type.is(kTimestamp) && spells_timestamp(field, options)) return;
  if (type.is(kDate) && spells_date(field, options)) return;
  if (type.is(kDate)) {
    type = merge_csv_types(type, timestamp_type_of(field, options).value_or(kString), options);
    return;
  }
  if (type.is(kDouble) && !parse_double(csv_real_text(field, options))) {
    type = kString;
    return;
  }
  type = merge_csv_types(type, infer_csv_type(field, options), options);
}

Type merge_csv_types(const Type& left, const Type& right, const CsvOptions& options) {
  if (left.is_integral() && right.is_integral()) return std::max(left.id(), right.id());
  if (left.is(kDate) != right.is(kDate) && !left.is(kNull) && !right.is(kNull) &&
      !options.dates_are_timestamps)
    return kString;
  return merge_json_types(left, right);
}
}  // namespace skiff
