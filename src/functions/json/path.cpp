#include "functions/json/path.h"

#include <span>

#include "codecs/json/text.h"
#include "types/text_cursor.h"

namespace skiff {
namespace {
using StepKind = JsonPath::Step::Kind;
using Steps = std::span<const JsonPath::Step>;

std::optional<JsonPath::Step> read_path_name(TextCursor& in, std::string_view enders) {
  in.skip_blanks();
  const std::string_view name = in.rest().substr(0, in.rest().find_first_of(enders));
  in.skip(name.size());
  if (name.empty()) return std::nullopt;
  return JsonPath::Step{StepKind::kName, std::string(name)};
}

std::optional<JsonPath::Step> read_path_step(TextCursor& in) {
  const bool spaced = in.skip_blanks();
  // Spark accepts a wildcard for a name, but it never matches.
  if (in.take(".*") || in.take("['*']")) return std::nullopt;
  if (in.take("['")) {
    const auto step = read_path_name(in, "'");
    return in.take("']") ? step : std::nullopt;
  }
  if (spaced) return std::nullopt;
  if (in.take('.')) return read_path_name(in, ".[");
  if (in.take("[*]")) return JsonPath::Step{StepKind::kEvery};
  if (!in.take('[')) return std::nullopt;
  in.skip_blanks();
  const auto index = in.number(1, 18);
  if (!index || !in.take(']')) return std::nullopt;
  return JsonPath::Step{StepKind::kIndex, {}, *index};
}

/// How a match is written: a string bare or in quotes, or an array as its innermost elements.
enum class MatchStyle : uint8_t { kBare, kQuoted, kFlattened };

/// Writes the matches of a path.
class PathMatching {
 public:
  explicit PathMatching(std::string& out) : out_(out) {}

  bool match(const JsonNode& node, Steps steps, MatchStyle style) {
    if (steps.empty()) return write(node, style);
    const JsonPath::Step& step = steps[0];
    const Steps rest = steps.subspan(1);
    if (!node.is(step.kind == StepKind::kName ? JsonKind::kObject : JsonKind::kArray)) return false;
    const bool before_every = !rest.empty() && rest[0].kind == StepKind::kEvery;
    if (step.kind == StepKind::kEvery) {
      if (before_every) return match_as_array(node, rest.subspan(1), MatchStyle::kFlattened) > 0;
      if (style == MatchStyle::kQuoted) return match_as_array(node, rest, style) > 0;
      return match_unwrapping(node, rest, style == MatchStyle::kBare ? MatchStyle::kQuoted : style);
    }
    int64_t index = 0;
    for (const JsonNode& item : node) {
      if (step.kind == StepKind::kIndex) {
        if (index++ == step.index) return match(item, rest, before_every ? MatchStyle::kQuoted : style);
      } else if (item.name == step.name && !item.is(JsonKind::kNull) && match(item, rest, style)) {
        return true;
      }
    }
    return false;
  }

 private:
  void separate() {
    if (!out_.empty() && out_.back() != '[') out_ += ',';
  }

  bool write(const JsonNode& node, MatchStyle style) {
    if (node.is(JsonKind::kArray) && style == MatchStyle::kFlattened) return match_each(node, {}, style) > 0;
    if (node.is(JsonKind::kString) && style == MatchStyle::kBare) {
      out_ += node.text;
    } else {
      separate();
      append_json(out_, node, astral_);
    }
    return true;
  }

  size_t match_each(const JsonNode& array, Steps steps, MatchStyle style) {
    size_t count = 0;
    for (const JsonNode& item : array) count += match(item, steps, style) ? 1 : 0;
    return count;
  }

  size_t match_as_array(const JsonNode& array, Steps steps, MatchStyle style) {
    separate();
    out_ += '[';
    const size_t count = match_each(array, steps, style);
    out_ += ']';
    return count;
  }

  /// A single match goes without brackets.
  bool match_unwrapping(const JsonNode& array, Steps steps, MatchStyle style) {
    std::string text;
    PathMatching inner(text);
    inner.astral_ = AstralCharacters::kPlain;
    const size_t count = inner.match_as_array(array, steps, style);
    if (count == 0) return false;
    separate();
    out_ += count > 1 ? std::string_view(text) : std::string_view(text).substr(1, text.size() - 2);
    return true;
  }

  std::string& out_;
  AstralCharacters astral_ = AstralCharacters::kEscaped;
};
}  // namespace

std::optional<JsonPath> JsonPath::parse(std::string_view text) {
  TextCursor in(text);
  if (!in.take('$')) return std::nullopt;
  JsonPath path;
  while (!trim_blanks(in.rest()).empty()) {
    auto step = read_path_step(in);
    if (!step) return std::nullopt;
    path.steps_.push_back(std::move(*step));
  }
  return path;
}

bool JsonPath::extract(const JsonNode& root, std::string& out) const {
  out.clear();
  return PathMatching(out).match(root, steps_, MatchStyle::kBare);
}
}  // namespace skiff
