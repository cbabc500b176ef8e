#include <unicode/decimfmt.h>

#include <array>
#include <charconv>
#include <cmath>

#include "casts/cast.h"
#include "functions/collection/rows.h"
#include "functions/scalar.h"
#include "functions/string/family.h"
#include "functions/string/utf8.h"
#include "types/decimal.h"
#include "types/real_text.h"
#include "types/text_cursor.h"
#include "types/value_text.h"

// Numbers and other values as Java's formatters print them.
namespace skiff {
namespace {
using enum TypeId;
constexpr int kMaxPlaces = 340;

std::string with_commas(std::string text) {
  const size_t first = text.starts_with('-') ? 1 : 0;
  for (size_t end = std::min(text.find('.'), text.size()); end > first + 3; end -= 3)
    text.insert(end - 3, 1, ',');
  return text;
}

/// Plain notation with `places` digits after the point, however many digits that takes.
std::string fixed_text(DecimalText number, int places, Rounding rounding) {
  if (number.exponent < -places) {
    const Int128 rounded = number.at_scale(places, rounding).value_or(0);
    number.digits = format_decimal(rounded < 0 ? -rounded : rounded, 0);
    number.exponent = -places;
  }
  std::string text = number.digits.empty() ? "" : number.digits + std::string(number.exponent + places, '0');
  if (std::ssize(text) <= places) text.insert(0, places + 1 - text.size(), '0');
  if (places > 0) text.insert(text.size() - places, 1, '.');
  return number.negative ? '-' + text : text;
}

/// Requires: the number is finite.
DecimalText digits_of(const Value& number) {
  const bool real = number.type().is_floating();
  return parse_decimal(real ? format_real(number.real())
                            : format_decimal(number.integer(), number.type().scale()))
      .value_or(DecimalText{});
}

Value format_number(std::span<const Value> values, const Type& type) {
  const Value& number = values[0];
  if (number.is_null() || values[1].is_null() || values[1].as_long() < 0) return Value(type);
  const auto places = static_cast<int>(std::min<int64_t>(values[1].as_long(), kMaxPlaces));
  if (std::isnan(number.real())) return Value::of_string("NaN");
  if (std::isinf(number.real())) return Value::of_string(number.real() < 0 ? "-∞" : "∞");
  const DecimalText digits = digits_of(number);
  if (!number.type().is_floating() || digits.exponent >= -places)
    return Value::of_string(with_commas(fixed_text(digits, places, Rounding::kHalfEven)));
  std::array<char, 2 * kMaxPlaces> text{};  // A tie is broken by the double's exact value.
  return Value::of_string(with_commas(
      {text.data(),
       std::to_chars(text.begin(), text.end(), number.real(), std::chars_format::fixed, places).ptr}));
}

/// ICU's patterns descend from Java's, but give a meaning to some characters that are plain there.
std::string for_icu(std::string_view pattern) {
  constexpr std::string_view kPlainInJava = "123456789@*+";
  std::string result;
  bool quoted = false;
  bool plain = false;
  for (const char letter : pattern) {
    if (letter == '\'') quoted = !quoted;
    const bool next = !quoted && kPlainInJava.contains(letter);
    if (next != plain) result += '\'';
    plain = next;
    result += letter;
  }
  if (plain) result += '\'';
  return result.find_first_of("#0") == std::string::npos ? result + '#' : result;
}

Value format_by_pattern(std::span<const Value> values, const Type& type) {
  if (values[0].is_null() || values[1].is_null()) return Value(type);
  thread_local std::string pattern;
  thread_local std::unique_ptr<icu::DecimalFormat> format;
  UErrorCode status = U_ZERO_ERROR;
  if (!format || pattern != values[1].bytes()) {
    pattern = values[1].bytes();
    format = std::make_unique<icu::DecimalFormat>(
        icu::UnicodeString::fromUTF8(pattern.empty() ? "#,##0" : for_icu(pattern)),
        icu::DecimalFormatSymbols(icu::Locale::getUS(), status), status);
  }
  if (U_FAILURE(status) != 0) {
    format.reset();
    throw SparkError(ErrorKind::kIllegalArgument, "",
                     str_cat("'", pattern, "' is not a pattern for numbers."));
  }
  icu::UnicodeString text;
  if (values[0].type().is_floating()) {
    format->format(values[0].real(), text);
  } else {
    format->format(format_decimal(values[0].integer(), values[0].type().scale()), text, nullptr, status);
  }
  std::string bytes;
  return Value::of_string(text.toUTF8String(bytes));
}

ScalarFunction bind_format_number(const CallSite& call) {
  if (type_of(call, 1).is(kString))
    return bind_scalar(call, {numeric_type(call, 0), kString}, kString, lift_values(format_by_pattern),
                       kNullable | kRaises);
  return bind_scalar(call, {numeric_type(call, 0), kInt}, kString, lift_values(format_number), kNullable);
}

/// One `%[index$][flags][width][.precision]conversion`.
struct Directive {
  std::optional<int64_t> index;
  std::string flags;
  int64_t width = 0;
  std::optional<int64_t> precision;
  char conversion = 0;

  explicit Directive(TextCursor& cursor) {
    if (TextCursor ahead = cursor; (index = ahead.number(1, 6)) && ahead.take('$')) {
      cursor = ahead;
    } else {
      index.reset();
    }
    for (; !cursor.done() && std::string_view("-+ 0,(#<").contains(cursor.rest()[0]); cursor.skip(1))
      flags += cursor.rest()[0];
    width = cursor.number(1, 6).value_or(0);
    if (cursor.take('.')) precision = cursor.number(1, 3);
    if (cursor.done()) return;
    conversion = cursor.rest()[0];
    cursor.skip(1);
  }
};

[[noreturn]] void throw_bad_format(std::string_view reason) {
  throw SparkError(ErrorKind::kIllegalArgument, "", str_cat("The format of `format_string` ", reason, '.'));
}

std::string scientific_text(DecimalText number, int places) {
  int64_t exponent = number.digits.empty() ? 0 : number.exponent + std::ssize(number.digits) - 1;
  number.exponent -= exponent;
  if (fixed_text(number, places, Rounding::kHalfUp).substr(number.negative ? 1 : 0).starts_with("10")) {
    ++exponent;
    --number.exponent;
  }
  return str_cat(fixed_text(number, places, Rounding::kHalfUp), exponent < 0 ? "e-" : "e+",
                 zero_padded(std::abs(exponent), 2));
}

std::string number_text(const Directive& directive, char conversion, const Value& value) {
  const Type& type = value.type();
  if (!type.is_numeric() || (conversion == 'f' || conversion == 'e') == type.is_integral())
    throw_bad_format(str_cat("has %", conversion, " for a value of ", type.sql()));
  if (!std::isfinite(value.real())) return format_real(value.real());
  const auto places = static_cast<int>(directive.precision.value_or(6));
  std::string text;
  if (conversion == 'x' || conversion == 'o') {
    std::array<char, 24> digits{};
    const uint64_t bits = value.as_long() & (UINT64_MAX >> (64 - (8 * slot_bytes(type.physical()))));
    text.assign(digits.data(),
                std::to_chars(digits.begin(), digits.end(), bits, conversion == 'x' ? 16 : 8).ptr);
  } else {
    text = conversion == 'e'
               ? scientific_text(digits_of(value), places)
               : fixed_text(digits_of(value), conversion == 'd' ? 0 : places, Rounding::kHalfUp);
  }
  if (directive.flags.contains(',')) text = with_commas(text);
  for (const char sign : {'+', ' '}) {
    if (directive.flags.contains(sign) && !text.starts_with('-')) text.insert(0, 1, sign);
  }
  if (directive.flags.contains('(') && text.starts_with('-')) text = str_cat('(', text.substr(1), ')');
  if (directive.flags.contains('#') && conversion != 'f' && conversion != 'e')
    text.insert(0, conversion == 'x' ? "0x" : "0");
  if (directive.flags.contains('0') && std::ssize(text) < directive.width)
    text.insert(text.starts_with("0x") ? 2 : text.find_first_not_of("+- ("), directive.width - text.size(),
                '0');
  return text;
}

/// `%g`: so many significant digits, in plain notation unless the number is far from 1.
std::string general_text(Directive directive, const Value& value) {
  const int64_t digits = std::max<int64_t>(1, directive.precision.value_or(6));
  const std::string scientific = scientific_text(digits_of(value), static_cast<int>(digits - 1));
  const int64_t exponent = std::stoi(scientific.substr(scientific.find('e') + 1));
  const bool plain = exponent >= -4 && exponent < digits;
  directive.precision = digits - 1 - (plain ? exponent : 0);
  return number_text(directive, plain ? 'f' : 'e', value);
}

std::string directive_text(const Directive& directive, const Value& value, const SqlSettings& settings) {
  const auto conversion = static_cast<char>(std::tolower(static_cast<unsigned char>(directive.conversion)));
  std::string text = "null";
  if (conversion == 'b') {
    text = value.is_null() || (value.type().is(kBoolean) && !value.is_true()) ? "false" : "true";
  } else if (conversion == 'c' && value.type().is_integral() && !value.is_null()) {
    text.clear();
    icu::UnicodeString(static_cast<UChar32>(value.as_long())).toUTF8String(text);
  } else if (conversion == 'g' && value.type().is_numeric() && !value.is_null()) {
    text = general_text(directive, value);
  } else if (!std::string_view("sdxofecg").contains(conversion)) {
    throw unsupported(str_cat("the conversion %", directive.conversion, " in `format_string`"));
  } else if (!value.is_null() && conversion == 's') {
    text = cast_value(value, kString, CastMode::kLegacy, settings).bytes();
    if (directive.precision) text.resize(prefix_bytes(text, *directive.precision));
  } else if (!value.is_null()) {
    text = number_text(directive, conversion, value);
  }
  if (conversion != directive.conversion) text = ascii_upper(text);
  const std::string fill(std::max<int64_t>(0, directive.width - count_chars(text)), ' ');
  return directive.flags.contains('-') ? text + fill : fill + text;
}

/// The quick way for a bare %s or %d. False for anything else.
bool append_bare(std::string& text, const Directive& directive, const Cell& cell) {
  if (!directive.flags.empty() || directive.width > 0 || directive.precision || cell.is_null()) return false;
  const Type& type = cell.vector->type;
  if (directive.conversion == 's' && type.is(kString)) {
    text += cell.text();
    return true;
  }
  if ((directive.conversion != 's' && directive.conversion != 'd') || (!type.is(kInt) && !type.is(kLong)))
    return false;
  str_append(text, type.is(kInt) ? cell.slot<int32_t>() : cell.slot<int64_t>());
  return true;
}

void format_string(std::string& text, const Row& row, const SqlSettings& settings) {
  int64_t next = 0;
  int64_t index = 0;
  for (TextCursor cursor(row[0].text()); !cursor.done();) {
    if (!cursor.take('%')) {
      text += cursor.rest()[0];
      cursor.skip(1);
      continue;
    }
    const Directive directive(cursor);
    if (directive.conversion == '%' || directive.conversion == 'n') {
      text += directive.conversion == '%' ? '%' : '\n';
      continue;
    }
    if (!directive.flags.contains('<')) index = directive.index ? *directive.index : ++next;
    if (index < 1 || index >= static_cast<int64_t>(row.width()))
      throw_bad_format(str_cat("needs an argument ", index));
    if (append_bare(text, directive, row[index])) continue;
    // Java's formatter is handed a date, time or interval as the number that stores it.
    const Value value = value_at(*row[index].vector, row[index].row);
    const bool temporal =
        !value.is_null() && value.type().id() >= kDate && value.type().id() <= kDayTimeInterval;
    text += directive_text(directive, temporal ? Value::of_long(value.as_long()) : value, settings);
  }
}

ScalarFunction bind_format_string(const CallSite& call) {
  std::vector<Type> parameters = types_of(call);
  parameters[0] = kString;
  if (constant_as(call, 0, kString).value_or(Value()).bytes().contains("%0$"))
    throw_bad_parameter(call.name, "ZERO_INDEX", "arguments count from %1$", ErrorKind::kAnalysis);
  const auto format = [settings = call.settings](const Row& row, VectorBuilder& out) {
    if (row[0].is_null()) return out.append_null();
    thread_local std::string text;
    text.clear();
    format_string(text, row, settings);
    out.append_string(text);
  };
  ScalarFunction function = bind_rows(call, parameters, kString, format, kSeesNulls | kRaises);
  function.nullable = call.arguments[0].nullable;
  return function;
}
}  // namespace

void register_formatting(FunctionRegistry& registry) {
  registry.add({"format_number"},
               overloaded("The number with commas, rounded to some places.", 2, 2, bind_format_number));
  registry.add({"format_string", "printf"}, overloaded("The arguments in a printf-style format.", 1,
                                                       FunctionEntry::kAnyNumber, bind_format_string));
}
}  // namespace skiff
