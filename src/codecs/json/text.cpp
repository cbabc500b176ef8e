#include "codecs/json/text.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <array>

#include "codecs/byte_masks.h"
#include "types/real_text.h"
#include "types/text_cursor.h"
#include "types/value_text.h"

namespace skiff {
namespace {
void append_code_unit(std::string& out, uint16_t unit) {
  const std::array bytes{static_cast<char>(unit >> 8), static_cast<char>(unit)};
  out.append("\\u").append(to_hex({bytes.data(), bytes.size()}));
}

void append_json_integer(std::string& out, std::string_view text) {
  const size_t first = text.find_first_not_of("-0");
  if (first != std::string_view::npos && text[0] == '-') out += '-';
  out += first == std::string_view::npos ? "0" : text.substr(first);
}
}  // namespace

void append_json_string(std::string& out, std::string_view text, AstralCharacters astral) {
  out += '"';
  size_t copied = 0;
  const size_t plain = astral == AstralCharacters::kPlain
                           ? find_special(text.begin(), text.end(), ' ', '"', '\\') - text.begin()
                           : 0;
  for (size_t i = plain; i < text.size();) {
    const auto letter = static_cast<unsigned char>(text[i]);
    const bool pair =
        astral != AstralCharacters::kPlain && letter >= (astral == AstralCharacters::kEscaped ? 0xf0 : 0x80);
    if (letter >= ' ' && letter != '"' && letter != '\\' && !pair) {
      ++i;
      continue;
    }
    out += text.substr(copied, i - copied);
    int32_t code = 0;
    U8_NEXT_OR_FFFD(text, i, text.size(), code);
    copied = i;
    if (code > 0xffff) {
      append_code_unit(out, U16_LEAD(code));
      append_code_unit(out, U16_TRAIL(code));
    } else if (const size_t known = std::string_view("\"\\\b\f\n\r\t").find(static_cast<char>(letter));
               known != std::string_view::npos) {
      out += {'\\', "\"\\bfnrt"[known]};
    } else {
      append_code_unit(out, code);
    }
  }
  out.append(text.substr(copied)) += '"';
}

void append_json_real(std::string& out, std::string_view java_text) {
  if (!is_ascii_digit(java_text.back())) return append_json_string(out, java_text, AstralCharacters::kPlain);
  out += java_text;
}

void append_json(std::string& out, const JsonNode& node, AstralCharacters astral) {
  using enum JsonKind;
  if (node.is(kString)) return append_json_string(out, node.text, astral);
  if (node.is(kInteger)) return append_json_integer(out, node.text);
  if (node.is(kReal)) return append_json_real(out, format_real(parse_double(node.text).value()));
  if (node.is(kNull) || node.is(kBoolean)) {
    out += node.text;
    return;
  }
  out += node.is(kObject) ? '{' : '[';
  for (const JsonNode& item : node) {
    if (&item != &node + 1) out += ',';
    if (node.is(kObject)) {
      append_json_string(out, item.name, astral);
      out += ':';
    }
    append_json(out, item, astral);
  }
  out += node.is(kObject) ? '}' : ']';
}

std::string_view json_as_string(const JsonNode& node, std::string& scratch) {
  if (node.is(JsonKind::kString)) return node.text;
  scratch.clear();
  append_json(scratch, node, AstralCharacters::kEscaped);
  return scratch;
}
}  // namespace skiff
