#pragma once
#include "codecs/json/document.h"

// JSON text as Spark spells it.
namespace skiff {
/// Spark escapes the characters beyond U+FFFF where it writes bytes, but not where it writes a Java string.
enum class AstralCharacters : uint8_t { kPlain, kEscaped, kEscapedWithAllBeyondAscii };

void append_json_string(std::string& out, std::string_view text, AstralCharacters astral);
/// NaN and the infinities become strings.
void append_json_real(std::string& out, std::string_view java_text);
/// Without white space, and with every fraction or exponent passed through a double.
void append_json(std::string& out, const JsonNode& node, AstralCharacters astral);
/// A string's own text, or else the value as JSON. The result may point into `scratch`.
std::string_view json_as_string(const JsonNode& node, std::string& scratch);
}  // namespace skiff
