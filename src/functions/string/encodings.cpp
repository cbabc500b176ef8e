#include <algorithm>
#include <array>

#include "functions/scalar.h"
#include "functions/string/family.h"
#include "functions/string/writing.h"
#include "types/binary_text.h"

// Bytes to and from Base64 and hexadecimal.
namespace skiff {
namespace {
using enum TypeId;

constexpr std::string_view kBase64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::array<int8_t, 256> kBase64Values = [] {
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (size_t i = 0; i < kBase64.size(); ++i) values[kBase64[i]] = static_cast<int8_t>(i);
  return values;
}();

/// MIME's form has lines of 76 characters.
ScalarFunction bind_base64(const CallSite& call) {
  const bool lines = call.settings.flag("spark.sql.chunkBase64String.enabled", true);
  return bind_scalar(call, {kBinary}, kString,
                     lift_writing([lines](std::string& out, std::string_view bytes) {
                       const size_t line = lines ? 57 : bytes.size();
                       for (size_t offset = 0; offset < bytes.size(); offset += line) {
                         if (offset > 0) out += "\r\n";
                         append_base64(out, bytes.substr(offset, line));
                       }
                     }));
}

[[noreturn]] void throw_bad_base64() {
  throw SparkError(ErrorKind::kIllegalArgument, "", "The Base64 text does not end as Base64 must.");
}

/// As Java's MIME decoder, which skips what is not in the alphabet.
void from_base64(std::string& out, std::string_view text) {
  const size_t end = std::min(text.find('='), text.size());
  out.resize(end);
  char* next = out.data();
  uint32_t bits = 0;
  int held = 0;
  for (const unsigned char letter : text.substr(0, end)) {
    if (kBase64Values[letter] < 0) continue;
    bits = (bits << 6) | static_cast<uint8_t>(kBase64Values[letter]);
    held += 6;
    if (held >= 8) *next++ = static_cast<char>(bits >> (held -= 8));
  }
  out.resize(next - out.data());
  const std::string_view tail = text.substr(end);
  if (held == 6 || (!tail.empty() && (held == 0 || (held == 4 && !tail.starts_with("==")))) ||
      std::ranges::any_of(tail, [](unsigned char letter) { return kBase64Values[letter] >= 0; }))
    throw_bad_base64();
}

/// `to_binary` takes only the alphabet, white space and right padding.
bool from_strict_base64(std::string& out, std::string_view text) {
  size_t letters = 0;
  size_t padding = 0;
  for (const unsigned char letter : text) {
    if (kBase64Values[letter] >= 0 && padding == 0) {
      ++letters;
    } else if (letter == '=') {
      ++padding;
    } else if (std::isspace(letter) == 0 || padding > 0) {
      return false;
    }
  }
  if (letters % 4 == 1 || padding > 2 || (padding > 0 && (letters + padding) % 4 != 0)) return false;
  from_base64(out, text);
  return true;
}

bool from_hex(std::string& out, std::string_view text) {
  out.resize((text.size() + 1) / 2);
  size_t place = text.size() % 2;
  for (const char letter : text) {
    const int digit = hex_digit(letter);
    if (digit < 0) return false;
    out[place / 2] = static_cast<char>((out[place / 2] << 4) | digit);
    ++place;
  }
  return true;
}

ScalarFunction bind_to_binary(const CallSite& call) {
  const bool strict = call.name == "to_binary";
  std::string format = "hex";
  if (call.arguments.size() > 1) {
    const Value& given = constant_argument(call, 1);
    format = ascii_lower(given.bytes());
    const bool known = format == "hex" || format == "base64" || format == "utf-8" || format == "utf8";
    if (!known && !given.is_null() && strict)
      throw_mismatch(call.name, "INVALID_ARG_VALUE", "the format must be 'hex', 'utf-8', 'utf8' or 'base64'");
    if (!known) return bind_scalar(call, {kString}, kBinary, constant_kernel(Value(kBinary)), kNullable);
  }
  const OnBadRow fail = [format](std::span<const Value> row) {
    throw SparkError(
        ErrorKind::kIllegalArgument, "CONVERSION_INVALID_INPUT",
        str_cat('\'', row[0].bytes(), "' is not ", format, ". `try_to_binary` gives NULL for that."));
  };
  return bind_scalar(call, {kString}, kBinary,
                     format.starts_with("utf") ? lift([](std::string_view text) { return text; })
                                               : lift_writing(format == "hex" ? from_hex : from_strict_base64,
                                                              strict ? fail : nullptr),
                     strict ? kRaises | only_if(format != "base64", kNullable) : kNullable);
}
}  // namespace

void register_encodings(FunctionRegistry& registry) {
  registry.add({"base64"}, overloaded("The bytes in Base64.", 1, 1, bind_base64));
  registry.add({"unbase64"}, fixed("The bytes that Base64 text spells.", {kString}, kBinary,
                                   lift_writing(from_base64), kRaises));
  registry.add({"unhex"}, fixed("The bytes that hexadecimal digits spell.", {kString}, kBinary,
                                lift_writing(from_hex), kNullable));
  registry.add({"to_binary"},
               overloaded("The bytes that text spells in 'hex', 'base64' or 'utf-8'.", 1, 2, bind_to_binary));
  registry.add({"try_to_binary"},
               overloaded("As to_binary, with NULL for malformed text.", 1, 2, bind_to_binary));
}
}  // namespace skiff
