#include "codecs/json/inference.h"

#include <algorithm>
#include <charconv>

#include "casts/coercion.h"
#include "codecs/scalar_text.h"
#include "errors/spark_error.h"
#include "types/decimal.h"

namespace skiff {
namespace {
using enum TypeId;

/// The decimal that holds the number as it is written.
std::optional<Type> written_decimal_type(std::string_view text) {
  const auto number = parse_decimal(text);
  if (!number) return std::nullopt;
  const int64_t scale = std::max<int64_t>(-number->exponent, 0);
  const int64_t precision =
      std::max<int64_t>({std::ssize(number->digits) + std::max<int64_t>(number->exponent, 0), scale, 1});
  if (precision > Type::kMaxPrecision) return std::nullopt;
  return Type::decimal(static_cast<int>(precision), static_cast<int>(scale));
}

Type infer_scalar_type(const JsonNode& node, const JsonOptions& options) {
  if (node.is(JsonKind::kNull) || node.text.empty()) return kNull;
  if (node.is(JsonKind::kString)) {
    if (options.prefers_decimal) {
      std::string digits(node.text);
      std::erase(digits, ',');
      if (const auto decimal = written_decimal_type(digits)) return *decimal;
    }
    return options.infers_timestamps ? timestamp_type_of(node.text, options).value_or(kString) : kString;
  }
  if (options.primitives_as_string) return kString;
  if (node.is(JsonKind::kBoolean)) return kBoolean;
  if (node.is(JsonKind::kReal) && !options.prefers_decimal) return kDouble;
  int64_t whole = 0;
  if (node.is(JsonKind::kInteger) &&
      std::from_chars(node.text.begin(), node.text.end(), whole).ec == std::errc{})
    return kLong;
  return written_decimal_type(node.text).value_or(kDouble);
}

Type merge_number_types(const Type& left, const Type& right) {
  if (left.is_floating() || right.is_floating())
    return left.is(kLong) || right.is(kLong) ? std::max(left.id(), right.id()) : kDouble;
  const Type first = decimal_type_for(left);
  const Type second = decimal_type_for(right);
  const int scale = std::max(first.scale(), second.scale());
  const int precision =
      scale + std::max(first.precision() - first.scale(), second.precision() - second.scale());
  return precision > Type::kMaxPrecision ? Type(kDouble) : Type::decimal(precision, scale);
}

Type merge_sorted_fields(const Schema& left, const Schema& right, TypeId otherwise) {
  Schema fields;
  auto other = right.begin();
  for (const Field& field : left) {
    while (other != right.end() && other->name < field.name) fields.push_back(*other++);
    const bool shared = other != right.end() && other->name == field.name;
    fields.push_back(
        {field.name, shared ? merge_json_types(field.type, other++->type, otherwise) : field.type});
  }
  fields.insert(fields.end(), other, right.end());
  return Type::structure(std::move(fields));
}

/// Whether a value is sure to leave an inferred type as it is. It allocates nothing.
bool is_covered(const JsonNode& node, const Type& type, const JsonOptions& options) {
  if (type.is(kString) || node.is(JsonKind::kNull)) return true;
  if (!node.is(JsonKind::kArray) && !node.is(JsonKind::kObject)) {
    const Type own = infer_scalar_type(node, options);
    return own.is(kNull) || (own.id() == type.id() && !own.is(kDecimal)) ||
           (own.is(kLong) && type.is(kDouble));
  }
  if (!type.is(node.is(JsonKind::kArray) ? kArray : kStruct)) return false;
  const Schema& fields = type.fields();
  for (const JsonNode& item : node) {
    const auto field = type.is(kArray)
                           ? fields.begin()
                           : std::ranges::lower_bound(fields, item.name, {}, [](const Field& other) {
                               return std::string_view(other.name);
                             });
    if (field == fields.end() || (type.is(kStruct) && field->name != item.name) ||
        !is_covered(item, field->type, options))
      return false;
  }
  return true;
}
}  // namespace

void widen_json_row(Type& row, const JsonNode* root, const JsonOptions& options) {
  if (root && root->is(JsonKind::kArray)) {
    for (const JsonNode& item : *root) widen_json_row(row, &item, options);
  } else if (root && (root->is(JsonKind::kObject) || root->is(JsonKind::kNull))) {
    if (!is_covered(*root, row, options)) row = merge_json_types(row, infer_json_type(*root, options));
  } else if (options.fail_fast) {
    throw SparkError(ErrorKind::kSpark,
                     root ? "INVALID_JSON_RECORD_TYPE" : "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION",
                     "A record is not a JSON object, and the mode is FAILFAST.");
  } else if (!options.drops_malformed) {
    row = merge_json_types(row, Type::structure({{options.corrupt_column, kString}}));
  }
}

Type infer_json_type(const JsonNode& node, const JsonOptions& options) {
  if (node.is(JsonKind::kArray)) {
    Type element;
    for (const JsonNode& item : node) element = merge_json_types(element, infer_json_type(item, options));
    return Type::array(element);
  }
  if (!node.is(JsonKind::kObject)) return infer_scalar_type(node, options);
  Schema fields;
  for (const JsonNode& member : node)
    fields.push_back({std::string(member.name), infer_json_type(member, options)});
  std::ranges::stable_sort(fields, {}, &Field::name);
  return Type::structure(std::move(fields));
}

Type merge_json_types(const Type& left, const Type& right, TypeId otherwise) {
  if (left.is(kNull)) return right;
  if (right.is(kNull)) return left;
  if (left.is(kArray) && right.is(kArray))
    return Type::array(merge_json_types(left.element(), right.element(), otherwise));
  if (left.is(kStruct) && right.is(kStruct))
    return merge_sorted_fields(left.fields(), right.fields(), otherwise);
  if (left == right) return left;
  if (is_datetime(left) && is_datetime(right)) return common_type(left, right, true).value();
  return left.is_numeric() && right.is_numeric() ? merge_number_types(left, right) : otherwise;
}

std::optional<Type> settle_json_type(const Type& type, const JsonOptions& options) {
  if (type.is(kNull)) return options.drop_null_fields ? std::nullopt : std::optional<Type>(kString);
  if (type.is(kArray))
    return settle_json_type(type.element(), options).transform([](const Type& element) {
      return Type::array(element);
    });
  if (!type.is(kStruct)) return type;
  Schema fields;
  for (const Field& field : type.fields()) {
    const auto settled = field.name.empty() ? std::nullopt : settle_json_type(field.type, options);
    if (settled) fields.push_back({field.name, *settled});
  }
  return fields.empty() ? std::nullopt : std::optional(Type::structure(std::move(fields)));
}
}  // namespace skiff
