#include "types/real_text.h"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "errors/str_cat.h"
#include "types/decimal.h"
#include "types/text_cursor.h"

namespace skiff {
namespace {
/// Java 17 prints a whole number that fits a long digit for digit, less those below a quarter of its spacing.
template <class Real>
std::string whole_number_text(Real value) {
  const auto whole = static_cast<uint64_t>(std::abs(value));
  const int spare_bits = std::max(std::ilogb(value) - std::numeric_limits<Real>::digits - 1, 0);
  const int dropped = count_digits(Int128{1} << spare_bits) - 1;
  std::string digits = format_decimal(shift_decimal(whole, -dropped).value_or(0), 0);
  const size_t exponent = digits.size() + dropped - 1;
  digits.resize(std::max<size_t>(digits.find_last_not_of('0') + 1, 2));
  return str_cat(value < 0 ? "-" : "", digits.insert(1, 1, '.'), 'E', exponent);
}

template <class Real>
std::string java_text(Real value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  std::array<char, 48> buffer{};
  const auto print = [&](auto... format) {
    return std::string_view(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value, format...).ptr);
  };
  if (value == 0 || (std::abs(value) >= Real(1e-3) && std::abs(value) < Real(1e7))) {
    const std::string_view text = print(std::chars_format::fixed);
    return str_cat(text, text.contains('.') ? "" : ".0");
  }
  if (std::ilogb(value) >= std::numeric_limits<Real>::digits && std::ilogb(value) < 63)
    return whole_number_text(value);
  std::string_view text = print(std::chars_format::scientific);
  if (!text.contains('.')) text = print(std::chars_format::scientific, 1);  // Java gives at least two digits.
  const size_t mark = text.find('e');
  TextCursor exponent(text.substr(mark + 1));
  const int sign = exponent.sign();
  return str_cat(text.substr(0, mark), 'E', sign * exponent.number(1, 3).value_or(0));
}

template <class Real>
std::optional<Real> read_java_real(std::string_view text) {
  const std::string_view trimmed = trim_blanks(text);
  TextCursor cursor(trimmed);
  const auto sign = static_cast<Real>(cursor.sign());
  if (!cursor.at_digit() && !cursor.rest().starts_with('.')) {
    const std::string word = ascii_lower(cursor.rest());
    if (word == "inf" || word == "infinity") return sign * std::numeric_limits<Real>::infinity();
    if (cursor.rest() == "NaN" || ascii_lower(trimmed) == "nan")
      return std::numeric_limits<Real>::quiet_NaN();
    return std::nullopt;
  }
  const bool hex = cursor.take("0x");
  text = cursor.rest();
  if (hex && text.find_first_of("pP") == std::string_view::npos) return std::nullopt;
  if (std::string_view("dDfF").contains(text.back())) text.remove_suffix(1);
  Real value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value,
                                            hex ? std::chars_format::hex : std::chars_format::general);
  if (end != text.end() || error == std::errc::invalid_argument) return std::nullopt;
  if (error == std::errc::result_out_of_range) {
    const auto number = parse_decimal(text);
    const bool tiny = number ? number->exponent + std::ssize(number->digits) < 0 : text.contains('-');
    value = tiny ? 0 : std::numeric_limits<Real>::infinity();
  }
  return sign * value;
}
}  // namespace

std::string format_real(double value) { return java_text(value); }
std::string format_real(float value) { return java_text(value); }
std::optional<double> parse_double(std::string_view text) { return read_java_real<double>(text); }
std::optional<float> parse_float(std::string_view text) { return read_java_real<float>(text); }
}  // namespace skiff
