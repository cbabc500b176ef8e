#include "codecs/json/scalars.h"

#include <openssl/evp.h>

#include <algorithm>
#include <charconv>

#include "codecs/json/text.h"
#include "codecs/quick_scalars.h"
#include "codecs/scalar_text.h"
#include "types/real_text.h"

namespace skiff {
namespace {
template <class T>
std::optional<T> json_integer(const JsonNode& node) {
  if (!node.is(JsonKind::kInteger)) return std::nullopt;
  return quick_integer<T>(node.text).or_else([&] { return whole_number<T>(node.text); });
}

/// Spark takes up to 255 as a byte, and wraps it.
std::optional<int16_t> json_byte(const JsonNode& node) {
  const auto value = json_integer<int16_t>(node);
  return value && *value >= INT8_MIN && *value <= UINT8_MAX ? value : std::nullopt;
}

/// Empty, which is no number, for a value that is not a real.
std::string_view json_real_text(const JsonNode& node, const JsonSyntax& syntax) {
  if (node.is(JsonKind::kInteger) && node.text == "-0") return "0";
  if (node.is_number()) return node.text;
  const bool word = syntax.non_numeric_numbers && std::ranges::contains(kJsonNonNumericNumbers, node.text);
  return word ? node.text : "";
}

/// The types that only a string can be.
bool decode_json_text(std::string_view text, const Type& type, const JsonOptions& options,
                      VectorBuilder& out) {
  using enum TypeId;
  if (type.is(kBinary)) return append_base64_bytes(text, out);
  if (text.empty()) return false;
  if (append_scalar_text(text, type, options, out)) return true;
  if (type.is(kCalendarInterval)) out.append_null();
  if (type.is(kDate) && !options.date.parse) return append_if_read<int32_t>(out, whole_number<int32_t>(text));
  return type.is(kCalendarInterval);
}
}  // namespace

bool append_base64_bytes(std::string_view text, VectorBuilder& out) {
  std::string letters(text);
  std::erase_if(letters, [](unsigned char letter) { return letter <= ' '; });
  const size_t padding = letters.size() - std::min(letters.find('='), letters.size());
  if (padding > 2 || (padding > 0 && !letters.ends_with('='))) return false;
  std::string bytes(letters.size(), '\0');
  const int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                                   reinterpret_cast<const unsigned char*>(letters.data()),
                                   static_cast<int>(letters.size()));
  if (size >= 0) out.append_string(std::string_view(bytes).substr(0, size - padding));
  return size >= 0;
}

bool decode_json_scalar(const JsonNode& node, const Type& type, const JsonOptions& options,
                        VectorBuilder& out) {
  using enum TypeId;
  switch (type.id()) {
    case kBoolean:
      if (node.is(JsonKind::kBoolean)) out.append_slot<int8_t>(node.text == "true" ? 1 : 0);
      return node.is(JsonKind::kBoolean);
    case kByte:
      return append_if_read<int8_t>(out, json_byte(node));
    case kShort:
      return append_if_read<int16_t>(out, json_integer<int16_t>(node));
    case kInt:
      return append_if_read<int32_t>(out, json_integer<int32_t>(node));
    case kLong:
      return append_if_read<int64_t>(out, json_integer<int64_t>(node));
    case kFloat:
    case kDouble:
      return append_scalar_text(json_real_text(node, options.syntax), type, options, out);
    case kDecimal:
      return append_scalar_text(node.text, type, options, out);
    case kTimestamp:
      if (node.is(JsonKind::kString)) return append_scalar_text(node.text, type, options, out);
      return append_if_read<int64_t>(out, json_integer<int64_t>(node).transform(
                                              [](uint64_t seconds) { return seconds * kMicrosPerSecond; }));
    case kString: {
      std::string scratch;
      out.append_string(options.keeps_source_text || node.is(JsonKind::kString)
                            ? node.text
                            : json_as_string(node, scratch));
      return true;
    }
    default:
      return node.is(JsonKind::kString) && decode_json_text(node.text, type, options, out);
  }
}
}  // namespace skiff
