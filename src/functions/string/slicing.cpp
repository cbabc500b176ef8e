#include <algorithm>

#include "functions/scalar.h"
#include "functions/string/family.h"
#include "functions/string/utf8.h"

namespace skiff {
namespace {
using enum TypeId;

struct Slicer : TextUnits {
  std::string_view operator()(std::string_view text, int64_t position, int64_t count) const {
    int64_t start = position > 0 ? position - 1 : 0;
    if (position < 0) start = length(text) + position;
    text.remove_prefix(bytes(text, start));
    return text.substr(0, bytes(text, count + std::min<int64_t>(start, 0)));
  }
};

/// A function of a string or a binary, whose result is of the same type.
FunctionEntry slicing(std::string_view description, int min_arguments, int max_arguments,
                      Kernel (*make)(Slicer)) {
  return overloaded(description, min_arguments, max_arguments, [make](const CallSite& call) {
    const Type type = type_of(call, 0).is(kBinary) ? kBinary : kString;
    return bind_scalar(call, {type, kInt}, type, make({{type.is(kBinary)}}));
  });
}

ScalarFunction bind_overlay(const CallSite& call) {
  const Type type = type_of(call, 0).is(kBinary) ? kBinary : kString;
  const auto overlay = [slice = Slicer{{type.is(kBinary)}}](std::string_view text, std::string_view part,
                                                            int64_t position, int64_t count) {
    return str_cat(slice(text, 1, position - 1), part,
                   slice(text, position + (count < 0 ? slice.length(part) : count), INT32_MAX));
  };
  return bind_scalar(call, {type, type, kInt}, type, with_defaults(lift(overlay), 4, {Value::of_int(-1)}));
}

std::string_view substring_index(std::string_view text, std::string_view delimiter, int64_t count) {
  if (delimiter.empty() || count == 0) return text.substr(0, 0);
  size_t at = std::string_view::npos;
  for (int64_t i = 0; i < std::abs(count); ++i) {
    if (count < 0 && at == 0) return text;
    at = count > 0 ? text.find(delimiter, at + 1) : text.rfind(delimiter, at - 1);
    if (at == std::string_view::npos) return text;
  }
  return count > 0 ? text.substr(0, at) : text.substr(at + delimiter.size());
}

std::string_view split_part(std::string_view text, std::string_view delimiter, int64_t number) {
  if (number == 0) throw_index_of_zero();
  const auto find = [&](size_t from) {
    return delimiter.empty() ? std::string_view::npos : text.find(delimiter, from);
  };
  if (number < 0) {
    number += 2;
    for (size_t at = find(0); at != std::string_view::npos; at = find(at + delimiter.size())) ++number;
  }
  for (; number > 1 && find(0) != std::string_view::npos; --number)
    text.remove_prefix(find(0) + delimiter.size());
  return text.substr(0, number == 1 ? find(0) : 0);
}

enum class Ends : uint8_t { kLeft, kRight, kBoth };

std::string_view trim(std::string_view text, std::string_view letters, Ends ends) {
  while (ends != Ends::kRight && !text.empty() && letters.contains(text.substr(0, char_bytes(text, 0))))
    text.remove_prefix(char_bytes(text, 0));
  while (ends != Ends::kLeft && !text.empty()) {
    size_t last = text.size() - 1;
    while (last > 0 && (text[last] & 0xc0) == 0x80) --last;
    if (!letters.contains(text.substr(last))) break;
    text = text.substr(0, last);
  }
  return text;
}

/// With two arguments, Spark takes the characters first.
FunctionEntry trimming(std::string_view description, Ends ends) {
  return overloaded(description, 1, 2, [ends](const CallSite& call) {
    return bind_scalar(call, {kString}, kString,
                       call.arguments.size() == 1
                           ? lift([ends](std::string_view text) { return trim(text, " ", ends); })
                           : lift([ends](std::string_view letters, std::string_view text) {
                               return trim(text, letters, ends);
                             }));
  });
}
}  // namespace

void register_slicing(FunctionRegistry& registry) {
  registry.add(
      {"substring", "substr"},
      slicing("The part from a position, which counts from 1 or back from -1.", 2, 3,
              [](Slicer slice) { return with_defaults(lift(slice), 3, {Value::of_int(INT32_MAX)}); }));
  registry.add({"left"}, slicing("The first characters.", 2, 2, [](Slicer slice) {
                 return lift([slice](std::string_view text, int64_t count) { return slice(text, 1, count); });
               }));
  registry.add(
      {"right"},
      fixed("The last characters.", {kString, kInt}, kString,
            lift([](std::string_view text, int64_t count) { return Slicer{{false}}(text, -count, count); }),
            kNullable));
  registry.add({"overlay"},
               overloaded("The text with another written over it at a position.", 3, 4, bind_overlay));
  registry.add(
      {"substring_index"},
      fixed("The text before the n-th delimiter, or after the n-th from the end.", {kString, kString, kInt},
            kString, lift([](std::string_view text, std::string_view delimiter, int64_t count) {
              return substring_index(text, delimiter, count);
            })));
  registry.add({"split_part"},
               fixed("The n-th of the parts between delimiters.", {kString, kString, kInt}, kString,
                     lift([](std::string_view text, std::string_view delimiter, int64_t number) {
                       return split_part(text, delimiter, number);
                     }),
                     kRaises));
  registry.add({"trim"},
               trimming("The text without spaces, or the given characters, at its ends.", Ends::kBoth));
  registry.add({"ltrim"},
               trimming("The text without spaces, or the given characters, at its start.", Ends::kLeft));
  registry.add({"rtrim"},
               trimming("The text without spaces, or the given characters, at its end.", Ends::kRight));
  registry.add({"btrim"}, fixed("As trim, with the characters second.", {kString, kString}, kString,
                                lift([](std::string_view text, std::string_view letters) {
                                  return trim(text, letters, Ends::kBoth);
                                }),
                                kPlain, {Value::of_string(" ")}));
}
}  // namespace skiff
