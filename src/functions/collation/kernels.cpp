#include "functions/collation/kernels.h"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>

#include <algorithm>
#include <unordered_set>

#include "functions/collation/matches.h"
#include "functions/collection/rows.h"
#include "functions/string/utf8.h"
#include "types/collation.h"

namespace skiff {
namespace {
/// The string functions in one collation.
struct CollatedStrings {
  using Text = std::string_view;
  CollationId id;

  Text significant(Text text) const { return (id & kTrimsFlag) != 0 ? without_trailing_spaces(text) : text; }
  std::vector<TextMatch> matches(Text text, Text part) const {
    return collated_matches(text, significant(part), id);
  }
  bool same_letter(Text left, Text right) const {
    return compare_collated(left, right, id & ~kTrimsFlag) == 0;
  }

  bool holds(Text text, Text part, bool at_start, bool at_end) const {
    text = significant(text);
    return significant(part).empty() || std::ranges::any_of(matches(text, part), [&](const TextMatch& match) {
             return (!at_start || match.begin == 0) && (!at_end || match.end == text.size());
           });
  }

  int64_t locate(Text part, Text text, int64_t start) const {
    if (start < 1) return 0;
    if (significant(part).empty()) return 1;
    const size_t from = prefix_bytes(text, start - 1);
    for (const TextMatch& match : matches(text, part)) {
      if (match.begin >= from) return count_chars(text.substr(0, match.begin)) + 1;
    }
    return 0;
  }

  static std::vector<Text> split_at(Text text, const std::vector<TextMatch>& found) {
    std::vector<Text> parts;
    size_t from = 0;
    for (const TextMatch& match : without_overlaps(found)) {
      parts.push_back(text.substr(from, match.begin - from));
      from = match.end;
    }
    parts.push_back(text.substr(from));
    return parts;
  }

  Text split_part(Text text, Text delimiter, int64_t index) const {
    if (index == 0) throw_index_of_zero();
    const std::vector<Text> parts = split_at(text, matches(text, delimiter));
    if (std::abs(index) > std::ssize(parts)) return text.substr(0, 0);
    return parts[index > 0 ? index - 1 : std::ssize(parts) + index];
  }

  Text substring_index(Text text, Text delimiter, int64_t count) const {
    if (count == 0 || significant(delimiter).empty()) return text.substr(0, 0);
    const std::vector<TextMatch> found = matches(text, delimiter);
    if (std::abs(count) > std::ssize(found)) return text;
    return count > 0 ? text.substr(0, found[count - 1].begin)
                     : text.substr(found[std::ssize(found) + count].end);
  }

  int32_t find_in_set(Text wanted, Text items) const {
    const std::vector<Text> parts = split_at(items, collated_matches(items, ",", kBinaryCollation));
    const auto found =
        std::ranges::find_if(parts, [&](Text item) { return compare_collated(item, wanted, id) == 0; });
    return found == parts.end() || wanted.contains(',') ? 0 : static_cast<int32_t>(found - parts.begin()) + 1;
  }

  /// The place among `letters` of the one that the text at `chars[at]` equals, and how many characters do:
  /// "i" with a combining dot is one letter in lower case.
  std::pair<size_t, size_t> find_letter(const std::vector<Text>& chars, size_t at,
                                        const std::vector<Text>& letters) const {
    for (size_t width = at + 1 < chars.size() && chars[at + 1].size() > 1 ? 2 : 1; width > 0; --width) {
      const Text run(chars[at].begin(), chars[at + width - 1].end());
      for (size_t i = 0; i < letters.size(); ++i) {
        if (same_letter(run, letters[i])) return {i, width};
      }
    }
    return {letters.size(), 0};
  }

  std::string translate(Text text, Text from, Text to) const {
    const std::vector<Text> chars = split_chars(text);
    const std::vector<Text> sources = split_chars(from);
    const std::vector<Text> targets = split_chars(to);
    std::string result;
    for (size_t at = 0; at < chars.size();) {
      const auto [place, width] = find_letter(chars, at, sources);
      if (width == 0) result += chars[at];
      if (width > 0 && place < targets.size()) result += targets[place];
      at += std::max<size_t>(width, 1);
    }
    return result;
  }

  /// In a collation that ignores trailing spaces they are passed over and kept, unless they are to be
  /// trimmed.
  std::string trim(Text text, Text unwanted, bool start, bool end) const {
    const Text body = unwanted.contains(' ') ? text : significant(text);
    const std::vector<Text> chars = split_chars(body);
    const std::vector<Text> letters = split_chars(unwanted);
    size_t first = 0;
    size_t last = chars.size();
    for (size_t width = 1; start && first < last && width > 0; first += width)
      width = find_letter(chars, first, letters).second;
    while (end && last > first) {
      if (last - first > 1 && find_letter(chars, last - 2, letters).second == 2) {
        last -= 2;
      } else if (find_letter(chars, last - 1, letters).second > 0) {
        --last;
      } else {
        break;
      }
    }
    if (first >= last) return std::string(text.substr(body.size()));
    return str_cat(Text(chars[first].begin(), chars[last - 1].end()), text.substr(body.size()));
  }

  VectorPtr to_map(const KernelCall& call) const {
    VectorBuilder out(call.type, call.rows);
    for (RowIndex index = 0; index < call.rows; ++index) {
      const Row row{call.arguments, index};
      if (row[0].is_null() || row[1].is_null() || row[2].is_null()) {
        out.append_null();
        continue;
      }
      std::unordered_set<std::string> keys;
      for (const Text pair : split_at(row[0].text(), matches(row[0].text(), row[1].text()))) {
        const std::vector<TextMatch> found = matches(pair, row[2].text());
        const Text key = found.empty() ? pair : pair.substr(0, found[0].begin);
        if (!keys.insert(collation_key(key, id)).second)
          throw SparkError(ErrorKind::kRuntime, "DUPLICATED_MAP_KEY",
                           str_cat("The map would have the key ", key, " twice."));
        out.child().child(0).append_string(key);
        found.empty() ? out.child().child(1).append_null()
                      : out.child().child(1).append_string(pair.substr(found[0].end));
        out.child().close_row();
      }
      out.close_row();
    }
    return out.finish();
  }
};

Kernel collated_case_kernel(std::string_view function, CollationId id) {
  return lift([upper = function == "upper", title = function == "initcap",
               locale = collation_locale(id)](std::string_view text) {
    std::string result;
    icu::StringByteSink<std::string> sink(&result);
    UErrorCode status = U_ZERO_ERROR;
    // Spark asks the locale about ASCII text only for titles.
    const char* language = title || !is_ascii(text) ? locale.c_str() : "";
    if (title) {
      icu::CaseMap::utf8ToTitle(language, 0, nullptr, text, sink, nullptr, status);
    } else if (upper) {
      icu::CaseMap::utf8ToUpper(language, 0, text, sink, nullptr, status);
    } else {
      icu::CaseMap::utf8ToLower(language, 0, text, sink, nullptr, status);
    }
    SKIFF_CHECK(U_SUCCESS(status));
    return result;
  });
}

Kernel collated_trim_kernel(std::string_view function, CollatedStrings in) {
  using Text = std::string_view;
  if (function == "btrim")
    return lift([in](Text text, Text unwanted) { return in.trim(text, unwanted, true, true); });
  return lift([in, start = function != "rtrim", end = function != "ltrim"](Text unwanted, Text text) {
    return in.trim(text, unwanted, start, end);
  });
}
}  // namespace

Kernel collated_kernel(std::string_view function, size_t arguments, CollationId id) {
  using Text = std::string_view;
  const CollatedStrings in{id};
  if (function == "contains" || function == "startswith" || function == "endswith") {
    return lift([in, start = function == "startswith", end = function == "endswith"](Text text, Text part) {
      return in.holds(text, part, start, end);
    });
  }
  if (function == "upper" || function == "lower" || function == "initcap")
    return id == kTrimsFlag ? Kernel() : collated_case_kernel(function, id);
  if (function.ends_with("trim") && arguments == 2) return collated_trim_kernel(function, in);
  if (function == "instr") return lift([in](Text text, Text part) { return in.locate(part, text, 1); });
  if (function == "locate")
    return with_defaults(
        lift([in](Text part, Text text, int64_t start) { return in.locate(part, text, start); }), 3,
        {Value::of_int(1)});
  if (function == "replace") {
    const auto replace = [id](Text text, Text old_part, Text new_part) {
      return str_join(CollatedStrings::split_at(text, collated_matches(text, old_part, id)), new_part,
                      std::identity());
    };
    return with_defaults(lift(replace), 3, {Value::of_string("")});
  }
  if (function == "split_part")
    return lift(
        [in](Text text, Text delimiter, int64_t index) { return in.split_part(text, delimiter, index); });
  if (function == "substring_index")
    return lift([in](Text text, Text delimiter, int64_t count) {
      return in.substring_index(text, delimiter, count);
    });
  if (function == "find_in_set")
    return lift([in](Text wanted, Text items) { return in.find_in_set(wanted, items); });
  if (function == "translate")
    return lift([in](Text text, Text from, Text to) { return in.translate(text, from, to); });
  if (function == "str_to_map")
    return with_defaults([in](const KernelCall& call) { return in.to_map(call); }, 3,
                         {Value::of_string(","), Value::of_string(":")});
  return {};
}
}  // namespace skiff
