#include <array>
#include <bit>
#include <charconv>

#include "functions/math/family.h"
#include "functions/scalar.h"
#include "types/text_cursor.h"
#include "types/value_text.h"

namespace skiff {
namespace {
using enum TypeId;

Type integral_type(const CallSite& call, size_t index) {
  const Type& type = type_of(call, index);
  if (!type.is_integral() && !type.is(kNull)) throw_unexpected_type(call, index, "INTEGRAL");
  return type.is(kNull) ? kInt : type;
}

FunctionEntry bitwise(std::string_view description, const Kernel& kernel) {
  return overloaded(description, 2, 2, [kernel](const CallSite& call) {
    const auto type = common_type(type_of(call, 0), type_of(call, 1), call.settings.ansi);
    if (!type || !(type->is_integral() || type->is(kNull)))
      throw_mismatch(call.name,
                     type_of(call, 0) == type_of(call, 1) ? "BINARY_OP_WRONG_TYPE" : "BINARY_OP_DIFF_TYPES",
                     "it takes integers");
    const Type used = type->is(kNull) ? kInt : *type;
    return bind_scalar(call, {used}, used, kernel);
  });
}

/// `shift` gets the value, the distance as Java masks it, and a mask of the type's bits.
FunctionEntry shifting(std::string_view description, int64_t (*shift)(int64_t, int, uint64_t)) {
  return overloaded(description, 2, 2, [shift](const CallSite& call) {
    const bool wide = type_of(call, 0).is(kLong);
    const Type type = wide ? kLong : kInt;
    return bind_scalar(call, {type, kInt}, type, lift([=](int64_t value, int32_t distance) {
                         return shift(value, distance & (wide ? 63 : 31), wide ? UINT64_MAX : UINT32_MAX);
                       }));
  });
}

ScalarFunction bind_get_bit(const CallSite& call) {
  const Type type = integral_type(call, 0);
  const auto bits = static_cast<int64_t>(slot_bytes(type.physical()) * 8);
  return bind_scalar(call, {type, kInt}, kByte, lift([bits](int64_t value, int64_t position) {
                       if (position < 0 || position >= bits)
                         throw_bad_parameter("getbit", "BIT_POSITION_RANGE",
                                             str_cat("there is no bit ", position),
                                             ErrorKind::kIllegalArgument);
                       return (value >> position) & 1;
                     }),
                     kRaises);
}

std::string in_base(uint64_t value, int base) {
  std::array<char, 64> digits{};
  return ascii_upper({digits.data(), std::to_chars(digits.begin(), digits.end(), value, base).ptr});
}

ScalarFunction bind_hex(const CallSite& call) {
  const Type& type = type_of(call, 0);
  if (type.is_numeric() || type.is(kNull))
    return bind_scalar(call, {kLong}, kString, lift([](int64_t value) { return in_base(value, 16); }));
  return bind_scalar(call, {type.is(kBinary) ? kBinary : kString}, kString, lift(to_hex));
}

ScalarFunction bind_conv(const CallSite& call) {
  const auto convert = [ansi = call.settings.ansi](std::string_view text, int32_t from,
                                                   int32_t to) -> std::optional<std::string> {
    text = trim_blanks(text);
    if (text.empty() || from < 2 || from > 36 || to < -36 || to > 36 || std::abs(to) < 2) return std::nullopt;
    bool negative = text.starts_with('-');
    uint64_t value = 0;
    if (std::from_chars(text.begin() + (negative ? 1 : 0), text.end(), value, from).ec ==
        std::errc::result_out_of_range) {
      if (ansi) throw_overflow("64 bits in `conv`");
      value = UINT64_MAX;
    }
    const bool high_bit = value >> 63 != 0;
    if (to > 0) return in_base(negative ? (high_bit ? UINT64_MAX : -value) : value, to);
    negative = negative || high_bit;
    return (negative ? "-" : "") + in_base(high_bit ? -value : value, -to);
  };
  return bind_scalar(call, {kString, kInt}, kString, lift(convert), kNullable | kRaises);
}
}  // namespace

void register_bits(FunctionRegistry& registry) {
  registry.add({"&"}, bitwise("The bits set in both.",
                              lift([](int64_t left, int64_t right) { return left & right; })));
  registry.add({"|"}, bitwise("The bits set in either.",
                              lift([](int64_t left, int64_t right) { return left | right; })));
  registry.add({"^"}, bitwise("The bits set in just one.",
                              lift([](int64_t left, int64_t right) { return left ^ right; })));
  registry.add({"~"}, overloaded("The bits inverted.", 1, 1, [](const CallSite& call) {
                 const Type type = integral_type(call, 0);
                 return bind_scalar(call, {type}, type, lift([](int64_t value) { return ~value; }));
               }));
  registry.add({"shiftleft", "<<"},
               shifting("The bits moved left.", [](int64_t value, int by, uint64_t) { return value << by; }));
  registry.add({"shiftright", ">>"}, shifting("The bits moved right, keeping the sign.",
                                              [](int64_t value, int by, uint64_t) { return value >> by; }));
  registry.add({"shiftrightunsigned", ">>>"}, shifting("The bits moved right, with zeros coming in.",
                                                       [](int64_t value, int by, uint64_t mask) {
                                                         return static_cast<int64_t>((value & mask) >> by);
                                                       }));
  registry.add({"bit_count"}, overloaded("The number of bits set, of 64.", 1, 1, [](const CallSite& call) {
                 const Type type = type_of(call, 0).is(kBoolean) ? kBoolean : integral_type(call, 0);
                 return bind_scalar(call, {type}, kInt,
                                    lift([](uint64_t value) { return std::popcount(value); }));
               }));
  registry.add({"getbit", "bit_get"},
               overloaded("One bit, counted from 0 at the right.", 2, 2, bind_get_bit));
  registry.add({"bin"}, fixed("The number in base 2.", {kLong}, kString,
                              lift([](int64_t value) { return in_base(value, 2); })));
  registry.add({"hex"}, overloaded("A number or bytes in base 16.", 1, 1, bind_hex));
  registry.add({"conv"},
               overloaded("A number's digits converted from one base to another.", 3, 3, bind_conv));
}
}  // namespace skiff
