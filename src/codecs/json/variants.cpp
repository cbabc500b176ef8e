#include "codecs/json/variants.h"

#include <charconv>

#include "types/decimal.h"
#include "types/real_text.h"

namespace skiff {
namespace {
/// A number without an exponent keeps its digits, if a decimal holds them.
void append_json_number(std::string_view text, VariantBuilder& out) {
  int64_t whole = 0;
  if (const auto [end, error] = std::from_chars(text.begin(), text.end(), whole);
      error == std::errc{} && end == text.end())
    return out.append_long(whole);
  const auto number = text.find_first_of("eE") == std::string_view::npos ? parse_decimal(text) : std::nullopt;
  if (number && number->digits.size() <= Type::kMaxPrecision && -number->exponent <= Type::kMaxPrecision) {
    const auto scale = static_cast<int>(-number->exponent);
    return out.append_scalar(
        Value::of_integer(Type::decimal(Type::kMaxPrecision, scale), number->at_scale(scale).value()));
  }
  out.append_scalar(Value::of_real(TypeId::kDouble, parse_double(text).value()));
}
}  // namespace

bool append_json_to_variant(const JsonNode& node, VariantBuilder& out) {
  using enum JsonKind;
  if (node.is(kNull)) out.append_null();
  if (node.is(kBoolean)) out.append_scalar(Value::of_boolean(node.text == "true"));
  if (node.is(kString)) out.append_string(node.text);
  if (node.is_number()) append_json_number(node.text, out);
  if (!node.is(kArray) && !node.is(kObject)) return true;
  const VariantBuilder::Open opened = out.open();
  bool distinct = true;
  for (const JsonNode& item : node) {
    node.is(kObject) ? out.start_member(item.name) : out.start_element();
    distinct = append_json_to_variant(item, out) && distinct;
  }
  if (node.is(kObject)) return out.close_object(opened) && distinct;
  out.close_array(opened);
  return distinct;
}
}  // namespace skiff
