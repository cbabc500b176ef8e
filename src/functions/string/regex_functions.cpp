#include "functions/collection/maps.h"
#include "functions/collection/rows.h"
#include "functions/string/family.h"
#include "functions/string/regex.h"
#include "functions/string/utf8.h"
#include "types/text_cursor.h"
#include "vector/string_bytes.h"

namespace skiff {
namespace {
using enum TypeId;

/// The expression for a row: compiled once if it is a constant, else whenever it changes.
class RegexSource {
 public:
  RegexSource(const CallSite& call, size_t index, std::string_view fallback = "")
      : function_(call.name), index_(index) {
    if (index >= call.arguments.size()) constant_.emplace(fallback, function_);
    if (const auto pattern = constant_as(call, index, kString))
      constant_.emplace(pattern->bytes(), function_);
  }
  bool is_constant() const { return constant_.has_value(); }
  /// Valid until the next call for the same argument.
  const Regex& at(const Row& row) const {
    if (constant_) return *constant_;
    thread_local std::array<std::optional<Regex>, 3> latest;
    std::optional<Regex>& regex = latest[index_];
    if (!regex || regex->pattern() != row[index_].text()) regex.emplace(row[index_].text(), function_);
    return *regex;
  }

 private:
  std::string function_;
  size_t index_;
  std::optional<Regex> constant_;
};

using RegexFunction = void (*)(const Regex&, const Row&, VectorBuilder&);

/// A function of a string, an expression, and then `more`.
FunctionEntry searching(std::string_view description, int required, const std::vector<Type>& more,
                        const Type& type, RegexFunction function, Trait traits) {
  std::vector<Type> parameters{kString, kString};
  parameters.insert(parameters.end(), more.begin(), more.end());
  return overloaded(description, required, static_cast<int>(parameters.size()), [=](const CallSite& call) {
    const RegexSource source(call, 1);
    return bind_rows(
        call, parameters, type,
        [=](const Row& row, VectorBuilder& out) { function(source.at(row), row, out); },
        traits | only_if(!source.is_constant(), kRaises));
  });
}

int32_t int_or(const Row& row, size_t index, int32_t fallback) {
  return index < row.width() ? row[index].slot<int32_t>() : fallback;
}

std::string_view checked_group(const Regex& regex, const Matcher& matcher, int32_t index) {
  if (index < 0 || index > regex.group_count())
    throw_bad_parameter("regexp_extract", "REGEX_GROUP_INDEX",
                        str_cat("the groups are 0 to ", regex.group_count(), ", not ", index));
  return matcher.group(index);
}

void extract(const Regex& regex, const Row& row, VectorBuilder& out) {
  Matcher matcher(regex, row[0].text());
  out.append_string(matcher.next() ? checked_group(regex, matcher, int_or(row, 2, 1)) : "");
}

void extract_all(const Regex& regex, const Row& row, VectorBuilder& out) {
  for (Matcher matcher(regex, row[0].text()); matcher.next();)
    out.child().append_string(checked_group(regex, matcher, int_or(row, 2, 1)));
  out.close_row();
}

/// Takes what follows a `$`: a name in braces, or as many digits as still make a group's number.
int64_t read_group(TextCursor& cursor, const Regex& regex) {
  if (cursor.take('{')) {
    const std::string name(cursor.rest().substr(0, cursor.rest().find('}')));
    cursor.skip(name.size());
    return cursor.take('}') ? regex.group_named(name) : -1;
  }
  int64_t group = cursor.number(1, 1).value_or(-1);
  while (group >= 0 && cursor.at_digit() && (group * 10) + (cursor.rest()[0] - '0') <= regex.group_count())
    group = (group * 10) + cursor.number(1, 1).value_or(0);
  return group;
}

void append_replacement(const Regex& regex, const Matcher& matcher, std::string_view replacement,
                        std::string& out) {
  const auto fail = [&] {
    return SparkError(ErrorKind::kRuntime, "INVALID_REGEXP_REPLACE",
                      str_cat("The replacement '", replacement, "' names no group of '", regex.pattern(),
                              "', or ends with a backslash."));
  };
  for (TextCursor cursor(replacement); !cursor.done();) {
    if (cursor.take('$')) {
      const int64_t group = read_group(cursor, regex);
      if (group < 0 || group > regex.group_count()) throw fail();
      out += matcher.group(group);
      continue;
    }
    if (cursor.take('\\') && cursor.done()) throw fail();
    out += cursor.rest()[0];
    cursor.skip(1);
  }
}

void replace(const Regex& regex, const Row& row, VectorBuilder& out) {
  const int32_t position = int_or(row, 3, 1);
  if (position < 1) throw_mismatch("regexp_replace", "VALUE_OUT_OF_RANGE", "the position must be positive");
  const size_t skipped = prefix_bytes(row[0].text(), position - 1);
  const std::string_view text = row[0].text().substr(skipped);
  const std::string_view replacement = row[2].text();
  const bool is_plain =
      std::ranges::none_of(replacement, [](char letter) { return letter == '$' || letter == '\\'; });
  thread_local std::string spelled;
  thread_local Buffer scratch;
  Buffer& result = scratch;
  size_t size = 0;
  const auto append = [&](std::string_view piece, bool is_padded) {
    if (size + piece.size() >= result.size()) {
      const Buffer smaller = std::exchange(result, Buffer(((size + piece.size()) * 2) + 1));
      std::copy_n(smaller.as(), size, result.as());
    }
    char* end = result.as<char>() + std::exchange(size, size + piece.size());
    is_padded ? copy_padded(end, piece.data(), piece.size()) : void(piece.copy(end, piece.size()));
  };
  const char* copied = text.data() - skipped;
  for (Matcher matcher(regex, text); (position == 1 || !text.empty()) && matcher.next();
       copied = text.data() + matcher.end()) {
    append({copied, text.data() + matcher.begin()}, true);
    if (!is_plain) {
      spelled.clear();
      append_replacement(regex, matcher, replacement, spelled);
    }
    append(is_plain ? replacement : spelled, is_plain);
  }
  append({copied, text.data() + text.size()}, true);
  out.append_string({result.as<char>(), size});
}

/// A bit for each of 32 bytes that is `letter`. Requires: they are readable, as within a Buffer.
uint32_t places_of(char letter, const char* bytes) {
  constexpr uint64_t kEach = 0x0101010101010101;
  uint32_t places = 0;
  for (size_t word = 0; word < 4; ++word) {
    uint64_t other;
    std::memcpy(&other, bytes + (word * 8), 8);
    other ^= kEach * static_cast<uint8_t>(letter);
    const uint64_t zeros = ~(((other & (kEach * 0x7f)) + (kEach * 0x7f)) | other) & (kEach * 0x80);
    places |= static_cast<uint32_t>(((zeros >> 7) * 0x0102040810204080) >> 56) << (word * 8);
  }
  return places;
}

/// As Java's String.split, keeping empty parts at the end.
template <class Take>
void split_text(const Regex& regex, std::string_view text, int32_t limit, const Take& take) {
  const std::string& pattern = regex.pattern();
  size_t start = 0;
  int64_t cuts = limit > 0 ? limit - 1 : INT64_MAX;
  const auto cut = [&](size_t begin, size_t end) {
    take(text.substr(start, begin - start));
    start = end;
    --cuts;
  };
  if (pattern.size() == 1 && !std::string_view(".$|()[{^?*+\\").contains(pattern[0])) {
    constexpr size_t kStep = 32;
    for (size_t first = 0; first < text.size(); first += kStep) {
      uint64_t places = places_of(pattern[0], text.data() + first);
      places &= (uint64_t{1} << std::min(text.size() - first, kStep)) - 1;
      for (; places != 0 && cuts > 0; places &= places - 1)
        cut(first + std::countr_zero(places), first + std::countr_zero(places) + 1);
    }
  } else {
    for (Matcher matcher(regex, text); cuts > 0 && matcher.next();) {
      if (matcher.end() > 0 && !(pattern.empty() && matcher.end() == text.size()))
        cut(matcher.begin(), matcher.end());
    }
  }
  take(text.substr(start));
}

void split(const Regex& regex, const Row& row, VectorBuilder& out) {
  split_text(regex, row[0].text(), int_or(row, 2, -1), [&parts = out.child()](std::string_view part) {
    if (part.size() > StringView::kInlineSize) return parts.append_string(part);
    parts.append_slot(StringView::padded(part.data(), static_cast<uint32_t>(part.size())));
  });
  out.close_row();
}

void count_matches(const Regex& regex, const Row& row, VectorBuilder& out) {
  int32_t count = 0;
  for (Matcher matcher(regex, row[0].text()); matcher.next();) ++count;
  out.append_slot(count);
}

void first_match(const Regex& regex, const Row& row, VectorBuilder& out) {
  Matcher matcher(regex, row[0].text());
  if (!matcher.next() || matcher.group(0).empty()) return out.append_null();
  out.append_string(matcher.group(0));
}

void match_position(const Regex& regex, const Row& row, VectorBuilder& out) {
  Matcher matcher(regex, row[0].text());
  out.append_slot(
      static_cast<int32_t>(matcher.next() ? count_chars(row[0].text().substr(0, matcher.begin())) + 1 : 0));
}

ScalarFunction bind_str_to_map(const CallSite& call) {
  const auto build = [entries = RegexSource(call, 1, ","), pairs = RegexSource(call, 2, ":")](
                         const Row& row, VectorBuilder& out) {
    thread_local std::vector<std::string_view> texts;  // A thread can use one Matcher at a time.
    texts.clear();
    split_text(entries.at(row), row[0].text(), -1, [&](std::string_view entry) { texts.push_back(entry); });
    for (const std::string_view entry : texts) {
      size_t field = 0;
      split_text(pairs.at(row), entry, 2,
                 [&](std::string_view part) { out.child().child(field++).append_string(part); });
      if (field == 1) out.child().child(1).append_null();
      out.child().close_row();
    }
    out.close_row();
  };
  return with_checked_keys(call, bind_rows(call, {kString}, Type::map(kString, kString), build));
}
}  // namespace

void register_regex_functions(FunctionRegistry& registry) {
  const auto test = [](const Regex& regex, const Row& row, VectorBuilder& out) {
    out.append_slot(Matcher(regex, row[0].text()).next());
  };
  registry.add({"rlike", "regexp", "regexp_like"},
               searching("Whether the expression matches somewhere.", 2, {}, kBoolean, test, kPlain));
  registry.add({"regexp_extract"},
               searching("A group of the first match, or ''.", 2, {kInt}, kString, extract, kRaises));
  registry.add({"regexp_extract_all"},
               searching("A group of each match.", 2, {kInt}, Type::array(kString), extract_all, kRaises));
  registry.add({"regexp_replace"}, searching("The string with each match replaced; $1 is a group.", 3,
                                             {kString, kInt}, kString, replace, kRaises));
  registry.add({"regexp_count"}, searching("The number of matches.", 2, {}, kInt, count_matches, kPlain));
  registry.add({"regexp_substr"},
               searching("The first match, or NULL.", 2, {}, kString, first_match, kNullable));
  registry.add({"regexp_instr"}, searching("Where the first match starts, from 1, or 0.", 2, {kInt}, kInt,
                                           match_position, kPlain));
  registry.add({"split"}, searching("The parts between matches, at most so many.", 2, {kInt},
                                    Type::array(kString, false), split, kPlain));
  registry.add({"str_to_map"}, overloaded("A map, from text with separators between entries and within them.",
                                          1, 3, bind_str_to_map));
}
}  // namespace skiff
