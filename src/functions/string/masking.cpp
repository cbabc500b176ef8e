#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <array>

#include "functions/scalar.h"
#include "functions/string/family.h"
#include "functions/string/utf8.h"
#include "functions/string/writing.h"
#include "types/text_cursor.h"

// The functions that hide, check and quote sensitive text.
namespace skiff {
namespace {
using enum TypeId;

/// For upper case, lower case, digits and the rest; empty keeps the character.
using Masks = std::array<std::string, 4>;

size_t mask_class(UChar32 code) {
  if (code > 0xffff) return 3;  // Spark sees two surrogates.
  const int8_t category = u_charType(code);
  if (category == U_UPPERCASE_LETTER) return 0;
  if (category == U_LOWERCASE_LETTER) return 1;
  return category == U_DECIMAL_DIGIT_NUMBER ? 2 : 3;
}

void mask(std::string& out, std::string_view text, const Masks& masks) {
  for (int32_t at = 0; at < std::ssize(text);) {
    const int32_t start = at;
    UChar32 code = 0;
    U8_NEXT_OR_FFFD(text.data(), at, static_cast<int32_t>(text.size()), code);
    const std::string& cover = masks[mask_class(code)];
    out += cover.empty() ? text.substr(start, at - start) : cover;
    if (code > 0xffff) out += cover;
  }
}

ScalarFunction bind_mask(const CallSite& call) {
  Masks masks{"X", "x", "n", ""};
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    if (!type_of(call, i).is(kString) && !type_of(call, i).is(kNull))
      throw_unexpected_type(call, i, "STRING");
  }
  for (size_t i = 1; i < call.arguments.size(); ++i) {
    const Value& given = constant_argument(call, i);
    if (!given.is_null() && count_chars(given.bytes()) != 1)
      throw_mismatch(call.name, "INPUT_SIZE_NOT_ONE", str_cat("argument ", i + 1, " must be one character"));
    masks[i - 1] = given.bytes();
  }
  const auto kernel = [masks](KernelCall batch) {
    batch.arguments = batch.arguments.first(1);
    return write_rows(batch, [&](std::string& out, std::string_view text) { mask(out, text, masks); });
  };
  return bind_scalar(call, {kString}, kString, kernel, kNullable | kSeesNulls);
}

bool passes_luhn(std::string_view digits) {
  int64_t sum = 0;
  bool doubled = digits.size() % 2 == 0;
  for (const char letter : digits) {
    if (!is_ascii_digit(letter)) return false;
    const int digit = (letter - '0') * (doubled ? 2 : 1);
    sum += digit > 9 ? digit - 9 : digit;
    doubled = !doubled;
  }
  return !digits.empty() && sum % 10 == 0;
}

void quote(std::string& out, std::string_view text) {
  out += '\'';
  for (const char letter : text) {
    if (letter == '\'') out += '\\';
    out += letter;
  }
  out += '\'';
}
}  // namespace

void register_masking(FunctionRegistry& registry) {
  FunctionEntry masking = overloaded(
      "The string with its capitals, small letters, digits and other characters covered.", 1, 5, bind_mask);
  masking.parameters = {{"str"},
                        {"upperChar", Value::of_string("X")},
                        {"lowerChar", Value::of_string("x")},
                        {"digitChar", Value::of_string("n")},
                        {"otherChar", Value(kString)}};
  registry.add({"mask"}, masking);
  registry.add({"luhn_check"}, fixed("Whether the digits pass Luhn's check, as a card's number does.",
                                     {kString}, kBoolean, lift(passes_luhn), kNullable));
  registry.add({"quote"}, fixed("The string in single quotes, with those in it escaped.", {kString}, kString,
                                lift_writing(quote), kNullable));
}
}  // namespace skiff
