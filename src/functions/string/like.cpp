#include <algorithm>

#include "functions/scalar.h"
#include "functions/string/family.h"
#include "functions/string/search.h"
#include "functions/string/utf8.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
using enum TypeId;

/// A pattern's bytes, with these two for its wildcards.
using LikeTokens = std::vector<int16_t>;
constexpr int16_t kAnyChar = -1;
constexpr int16_t kAnyRun = -2;

LikeTokens read_pattern(std::string_view pattern, std::string_view escape) {
  const auto fail = [&](std::string_view condition, std::string_view reason) {
    return SparkError(ErrorKind::kAnalysis, condition,
                      str_cat("The LIKE pattern '", pattern, "' ", reason, '.'));
  };
  LikeTokens tokens;
  bool escaped = false;
  for (const std::string_view letter : split_chars(pattern)) {
    const bool wildcard = letter == "%" || letter == "_";
    if (escaped && !wildcard && letter != escape)
      throw fail("INVALID_FORMAT.ESC_IN_THE_MIDDLE",
                 str_cat("escapes '", letter, "', which needs no escape"));
    if (!escaped && letter == escape) {
      escaped = true;
    } else if (std::exchange(escaped, false) || !wildcard) {
      for (const unsigned char byte : letter) tokens.push_back(byte);
    } else {
      tokens.push_back(letter == "%" ? kAnyRun : kAnyChar);
    }
  }
  if (escaped) throw fail("INVALID_FORMAT.ESC_AT_THE_END", "ends with its escape character");
  return tokens;
}

/// Only the latest % is ever retried, which is enough and keeps the work to text times pattern.
bool matches(const LikeTokens& tokens, std::string_view text) {
  size_t next = 0;
  size_t after_run = 0;
  size_t run_end = 0;
  for (size_t offset = 0; offset < text.size();) {
    const int token = next < tokens.size() ? tokens[next] : 256;
    if (token == kAnyRun) {
      after_run = ++next;
      run_end = offset;
    } else if (token == kAnyChar || token == static_cast<unsigned char>(text[offset])) {
      offset += token == kAnyChar ? char_bytes(text, offset) : 1;
      ++next;
    } else if (after_run > 0) {
      offset = run_end += char_bytes(text, run_end);
      next = after_run;
    } else {
      return false;
    }
  }
  while (next < tokens.size() && tokens[next] == kAnyRun) ++next;
  return next == tokens.size();
}

Kernel parts_kernel(PartsPattern pattern) {
  return [pattern = std::move(pattern)](const KernelCall& call) -> VectorPtr {
    const VectorPtr strings = flatten(call.arguments[0]);
    const MutableVectorPtr result = make_flat(kBoolean, call.rows);
    result->validity = strings->validity;
    match_parts(pattern, {strings->data<StringView>(), call.rows}, result->data<uint8_t>());
    return result;
  };
}

Kernel compile_pattern(const LikeTokens& tokens) {
  if (std::ranges::contains(tokens, kAnyChar) || !std::ranges::contains(tokens, kAnyRun))
    return lift([tokens](std::string_view text) { return matches(tokens, text); });
  std::vector<std::string> parts(1);
  for (const int16_t token : tokens) {
    if (token == kAnyRun) {
      parts.emplace_back();
    } else {
      parts.back() += static_cast<char>(token);
    }
  }
  PartsPattern pattern{parts.front(), {parts.begin() + 1, parts.end() - 1}, parts.back()};
  std::erase(pattern.needles, "");
  return parts_kernel(std::move(pattern));
}

ScalarFunction bind_like(const CallSite& call) {
  const std::string escape = call.arguments.size() > 2 ? constant_argument(call, 2).bytes() : "\\";
  if (count_chars(escape) != 1)
    throw SparkError(ErrorKind::kAnalysis, "INVALID_ESCAPE_CHAR",
                     "LIKE's escape must be a string of one character.");
  if (const auto pattern = constant_as(call, 1, kString))
    return bind_scalar(call, {kString}, kBoolean, compile_pattern(read_pattern(pattern->bytes(), escape)));
  return bind_scalar(call, {kString}, kBoolean,
                     lift([escape](std::string_view text, std::string_view pattern) {
                       return matches(read_pattern(pattern, escape), text);
                     }),
                     kRaises);
}

enum class Place : uint8_t { kStart, kAnywhere, kEnd };

FunctionEntry part_test(std::string_view description, Place place) {
  return overloaded(description, 2, 2, [place](const CallSite& call) {
    const Type type = type_of(call, 0).is(kBinary) && type_of(call, 1).is(kBinary) ? kBinary : kString;
    if (const auto part = constant_as(call, 1, type); part && !part->bytes().empty()) {
      PartsPattern pattern;
      if (place == Place::kAnywhere) pattern.needles = {part->bytes()};
      if (place != Place::kAnywhere)
        (place == Place::kStart ? pattern.prefix : pattern.suffix) = part->bytes();
      return bind_scalar(call, {type}, kBoolean, parts_kernel(std::move(pattern)));
    }
    return bind_scalar(call, {type}, kBoolean, lift([place](std::string_view text, std::string_view part) {
                         if (place == Place::kAnywhere) return text.contains(part);
                         return place == Place::kStart ? text.starts_with(part) : text.ends_with(part);
                       }));
  });
}
}  // namespace

void register_like(FunctionRegistry& registry) {
  registry.add({"like"}, overloaded("Whether the text matches a pattern with % and _.", 2, 3, bind_like));
  registry.add({"startswith"}, part_test("Whether the text starts with the other.", Place::kStart));
  registry.add({"endswith"}, part_test("Whether the text ends with the other.", Place::kEnd));
  registry.add({"contains"}, part_test("Whether the text holds the other.", Place::kAnywhere));
}
}  // namespace skiff
