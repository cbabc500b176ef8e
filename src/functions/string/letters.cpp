#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/uchar.h>

#include <algorithm>

#include "functions/scalar.h"
#include "functions/string/edit_distance.h"
#include "functions/string/family.h"
#include "functions/string/utf8.h"
#include "functions/string/writing.h"

// The functions that count, find and change a string's characters.
namespace skiff {
namespace {
using enum TypeId;

enum class Case : uint8_t { kLower, kUpper, kTitle };

void append_in_case(std::string& result, std::string_view text, Case target) {
  if (is_ascii(text)) {
    result += text;
    const char from = target == Case::kLower ? 'A' : 'a';
    for (char& letter : std::span(result).last(text.size()))
      letter = static_cast<char>(letter ^ (letter >= from && letter < from + 26 ? 0x20 : 0));
    return;
  }
  icu::StringByteSink<std::string> sink(&result);
  UErrorCode status = U_ZERO_ERROR;
  if (target == Case::kLower) icu::CaseMap::utf8ToLower("", 0, text, sink, nullptr, status);
  if (target == Case::kUpper) icu::CaseMap::utf8ToUpper("", 0, text, sink, nullptr, status);
  if (target == Case::kTitle)
    icu::CaseMap::utf8ToTitle("", U_TITLECASE_WHOLE_STRING | U_TITLECASE_NO_BREAK_ADJUSTMENT, nullptr, text,
                              sink, nullptr, status);
  SKIFF_CHECK(U_SUCCESS(status));
}

void initcap(std::string& out, std::string_view text) {
  thread_local std::string lower;
  lower.clear();
  append_in_case(lower, text, Case::kLower);
  for (std::string_view rest = lower; !rest.empty();) {
    const size_t first = char_bytes(rest, 0);
    const size_t word = std::max(first, std::min(rest.find(' '), rest.size() - 1) + 1);
    append_in_case(out, rest.substr(0, first), Case::kTitle);
    out += rest.substr(first, word - first);
    rest.remove_prefix(word);
  }
}

FunctionEntry measuring(std::string_view description, bool in_bytes, int factor) {
  return overloaded(description, 1, 1, [=](const CallSite& call) {
    const bool binary = type_of(call, 0).is(kBinary);
    return bind_scalar(call, {binary ? kBinary : kString}, kInt,
                       lift([factor, units = TextUnits{binary || in_bytes}](std::string_view text) {
                         return static_cast<int32_t>(units.length(text) * factor);
                       }));
  });
}

int64_t locate(std::string_view part, std::string_view text, int64_t start) {
  if (start < 1) return 0;
  if (part.empty()) return 1;
  const size_t found = text.find(part, prefix_bytes(text, start - 1));
  return found == std::string_view::npos ? 0 : count_chars(text.substr(0, found)) + 1;
}

void replace(std::string& result, std::string_view text, std::string_view old_part,
             std::string_view new_part) {
  for (size_t at = 0; !old_part.empty() && (at = text.find(old_part)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(new_part);
    text.remove_prefix(at + old_part.size());
  }
  result += text;
}

void translate(std::string& result, std::string_view text, std::string_view from, std::string_view to) {
  for (size_t offset = 0; offset < text.size(); offset += char_bytes(text, offset)) {
    const std::string_view letter = text.substr(offset, char_bytes(text, offset));
    const size_t found = from.find(letter);
    if (found == std::string_view::npos) {
      result += letter;
    } else if (const size_t place = prefix_bytes(to, count_chars(from.substr(0, found))); place < to.size()) {
      result += to.substr(place, char_bytes(to, place));
    }
  }
}

int32_t first_code_point(std::string_view text) {
  if (text.empty()) return 0;
  UChar32 code = 0;
  int32_t offset = 0;
  U8_NEXT_OR_FFFD(text.data(), offset, static_cast<int32_t>(char_bytes(text, 0)), code);
  return code;
}

std::string latin1_char(int64_t code) {
  if (code < 0) return {};
  code &= 0xff;
  if (code < 0x80) return {static_cast<char>(code)};
  return {static_cast<char>(0xc0 | (code >> 6)), static_cast<char>(0x80 | (code & 0x3f))};
}

int32_t find_in_set(std::string_view wanted, std::string_view items) {
  for (int32_t position = 1;; ++position) {
    const size_t comma = items.find(',');
    if (items.substr(0, comma) == wanted) return position;
    if (comma == std::string_view::npos) return 0;
    items.remove_prefix(comma + 1);
  }
}

std::string soundex(std::string_view text) {
  constexpr std::string_view kCodes = "0123012-02245501262301-202";  // H and W do not part equal codes.
  const auto code_of = [&](char letter) {
    return std::isalpha(static_cast<unsigned char>(letter)) != 0 ? kCodes[(letter | 0x20) - 'a'] : '0';
  };
  if (text.empty() || std::isalpha(static_cast<unsigned char>(text[0])) == 0) return std::string(text);
  std::string result;
  append_in_case(result, text.substr(0, 1), Case::kUpper);
  char last = code_of(text[0]);
  for (const char letter : text.substr(1)) {
    const char code = code_of(letter);
    if (code != '-' && std::exchange(last, code) != code && code != '0') result += code;
  }
  result.resize(4, '0');
  return result;
}

int32_t levenshtein(std::string_view left, std::string_view right, int32_t limit) {
  const int32_t distance = edit_distance(left, right);
  return distance > limit ? -1 : distance;
}
}  // namespace

void register_letters(FunctionRegistry& registry) {
  using Text = std::string_view;
  registry.add({"length", "len", "char_length", "character_length"},
               measuring("The characters in a string, or bytes in a binary.", false, 1));
  registry.add({"octet_length"}, measuring("The length in bytes.", true, 1));
  registry.add({"bit_length"}, measuring("The length in bits.", true, 8));
  registry.add(
      {"lower", "lcase"},
      fixed("The string in lower case.", {kString}, kString,
            lift_writing([](std::string& out, Text text) { append_in_case(out, text, Case::kLower); })));
  registry.add(
      {"upper", "ucase"},
      fixed("The string in upper case.", {kString}, kString,
            lift_writing([](std::string& out, Text text) { append_in_case(out, text, Case::kUpper); })));
  registry.add({"initcap"}, fixed("Each word with a capital first and then lower case.", {kString}, kString,
                                  lift_writing(initcap)));
  registry.add({"locate", "position"},
               fixed("Where the first string starts in the second, from 1, or 0.", {kString, kString, kInt},
                     kInt, lift(locate), kPlain, {Value::of_int(1)}));
  registry.add({"instr"},
               fixed("Where the second string starts in the first, from 1, or 0.", {kString, kString}, kInt,
                     lift([](Text text, Text part) { return locate(part, text, 1); })));
  registry.add({"replace"},
               fixed("The string with each occurrence of a part replaced.", {kString, kString, kString},
                     kString, lift_writing(replace), kPlain, {Value::of_string("")}));
  registry.add({"translate"}, fixed("The string with each listed character replaced by its counterpart.",
                                    {kString, kString, kString}, kString, lift_writing(translate)));
  registry.add({"ascii"},
               fixed("The code point of the first character.", {kString}, kInt, lift(first_code_point)));
  registry.add({"chr", "char"},
               fixed("The character with this code, modulo 256.", {kLong}, kString, lift(latin1_char)));
  registry.add({"find_in_set"}, fixed("The string's position in a list with commas, or 0.",
                                      {kString, kString}, kInt, lift(find_in_set)));
  registry.add({"soundex"}, fixed("The Soundex code.", {kString}, kString, lift(soundex)));
  registry.add({"levenshtein"},
               fixed("The edit distance, or -1 if it is over a limit.", {kString, kString, kInt}, kInt,
                     lift(levenshtein), kPlain, {Value::of_int(INT32_MAX)}));
}
}  // namespace skiff
