#include <algorithm>

#include "functions/collection/rows.h"
#include "functions/string/family.h"
#include "functions/string/utf8.h"
#include "functions/string/writing.h"

// The functions that put strings, or arrays, end to end.
namespace skiff {
namespace {
using enum TypeId;

void concat_strings(const Row& row, VectorBuilder& out) {
  thread_local std::string text;
  text.clear();
  for (size_t i = 0; i < row.width(); ++i) text += row[i].text();
  out.append_string(text);
}

void concat_arrays(const Row& row, VectorBuilder& out) {
  for (size_t i = 0; i < row.width(); ++i) {
    for (const Cell element : row[i].list()) append(out.child(), element);
  }
  out.close_row();
}

ScalarFunction bind_concat(const CallSite& call) {
  const std::vector<Type> types = types_of(call);
  if (std::ranges::contains(types, kArray, &Type::id)) {
    const Type type = common_type_of(call, types);
    return bind_rows(call, {type}, type, concat_arrays);
  }
  const bool binary = !types.empty() && std::ranges::count(types, kBinary, &Type::id) == std::ssize(types) &&
                      !call.settings.flag("spark.sql.function.concatBinaryAsString");
  return bind_rows(call, {binary ? kBinary : kString}, binary ? kBinary : kString, concat_strings);
}

/// Joins the strings that are not null.
class Joiner {
 public:
  explicit Joiner(std::string_view separator) : separator_(separator) { text_.clear(); }
  void add(const Cell& cell) {
    if (cell.is_null()) return;
    if (std::exchange(started_, true)) text_ += separator_;
    text_ += cell.text();
  }
  static const std::string& text() { return text_; }

 private:
  std::string_view separator_;
  static inline thread_local std::string text_;  ///< Keeps its room from row to row.
  bool started_ = false;
};

ScalarFunction bind_concat_ws(const CallSite& call) {
  std::vector<Type> parameters{kString};
  for (const Argument& argument : call.arguments.subspan(1))
    parameters.push_back(argument.type.is(kArray) ? Type::array(kString) : kString);
  const auto join = [](const Row& row, VectorBuilder& out) {
    if (row[0].is_null()) return out.append_null();
    Joiner joiner(row[0].text());
    for (size_t i = 1; i < row.width(); ++i) {
      if (row[i].vector->physical == Physical::kString) {
        joiner.add(row[i]);
      } else if (!row[i].is_null()) {
        for (const Cell element : row[i].list()) joiner.add(element);
      }
    }
    out.append_string(Joiner::text());
  };
  ScalarFunction function = bind_rows(call, parameters, kString, join, kSeesNulls);
  function.nullable = call.arguments[0].nullable;
  return function;
}

ScalarFunction bind_array_join(const CallSite& call) {
  return bind_rows(call, {Type::array(kString), kString}, kString, [](const Row& row, VectorBuilder& out) {
    Joiner joiner(row[1].text());
    for (const Cell element : row[0].list())
      joiner.add(element.is_null() && row.width() > 2 ? row[2] : element);
    out.append_string(Joiner::text());
  });
}

ScalarFunction bind_reverse(const CallSite& call) {
  const Type& type = type_of(call, 0);
  if (type.is(kArray)) {
    return bind_rows(call, {type}, type, [](const Row& row, VectorBuilder& out) {
      for (int64_t i = row[0].list().size(); i-- > 0;) append(out.child(), row[0].list()[i]);
      out.close_row();
    });
  }
  const Type used = type.is(kBinary) ? kBinary : kString;
  return bind_scalar(call, {used}, used,
                     lift_writing([binary = type.is(kBinary)](std::string& reversed, std::string_view text) {
                       if (binary || is_ascii(text)) return void(reversed.assign(text.rbegin(), text.rend()));
                       reversed.resize(text.size());
                       for (size_t offset = 0, size = 0; offset < text.size(); offset += size) {
                         size = char_bytes(text, offset);
                         text.copy(&reversed[text.size() - offset - size], size, offset);
                       }
                     }));
}

void repeat(std::string& out, std::string_view text, int64_t times) {
  check_result_size("repeat", Int128{times} * text.size());
  if (text.size() == 1) return void(out.append(std::max<int64_t>(times, 0), text[0]));
  for (; times > 0 && !text.empty(); --times) out += text;
}

FunctionEntry padding(std::string_view description, bool left) {
  return overloaded(description, 2, 3, [left](const CallSite& call) {
    const bool binary =
        type_of(call, 0).is(kBinary) && (call.arguments.size() == 2 || type_of(call, 2).is(kBinary));
    const Type type = binary ? kBinary : kString;
    const auto pad = [left, units = TextUnits{binary}](std::string& out, std::string_view text,
                                                       int64_t length, std::string_view filler) {
      const int64_t missing = length - units.length(text);
      if (missing <= 0 || filler.empty()) return void(out = text.substr(0, units.bytes(text, length)));
      const int64_t each = units.length(filler);
      if (!left) out = text;
      repeat(out, filler, missing / each);
      out += filler.substr(0, units.bytes(filler, missing % each));
      if (left) out += text;
    };
    return bind_scalar(
        call, {type, kInt, type}, type,
        with_defaults(lift_writing(pad), 3, {Value::of_bytes(type, std::string(1, binary ? '\0' : ' '))}),
        kRaises);
  });
}
}  // namespace

void register_joining(FunctionRegistry& registry) {
  constexpr int kAny = FunctionEntry::kAnyNumber;
  registry.add({"concat"}, overloaded("The strings, or arrays, end to end.", 0, kAny, bind_concat));
  registry.add({"concat_ws"},
               overloaded("The strings that are not null, with the first argument between them.", 1, kAny,
                          bind_concat_ws));
  registry.add({"array_join"}, overloaded("An array's strings with a separator, and a text for nulls.", 2, 3,
                                          bind_array_join));
  registry.add({"reverse"}, overloaded("The string or array backwards.", 1, 1, bind_reverse));
  registry.add({"repeat"},
               fixed("The string so many times.", {kString, kInt}, kString, lift_writing(repeat), kRaises));
  registry.add(
      {"space"},
      fixed("So many spaces.", {kInt}, kString,
            lift_writing([](std::string& out, int64_t count) { repeat(out, " ", count); }), kRaises));
  registry.add({"lpad"}, padding("The string filled on the left, or cut, to a length.", true));
  registry.add({"rpad"}, padding("The string filled on the right, or cut, to a length.", false));
}
}  // namespace skiff
