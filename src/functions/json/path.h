#pragma once
#include <optional>

#include "codecs/json/document.h"

namespace skiff {
/// A path of `get_json_object`: `$`, then any of `.name`, `['name']`, `[0]` and `[*]`.
class JsonPath {
 public:
  struct Step {
    enum class Kind : uint8_t { kName, kIndex, kEvery };

    Kind kind;
    std::string name{};
    int64_t index = 0;
  };

  /// Empty if the path is malformed or can match nothing.
  static std::optional<JsonPath> parse(std::string_view text);
  /// Whether anything matches; if so `out` is its text.
  bool extract(const JsonNode& root, std::string& out) const;

 private:
  std::vector<Step> steps_;
};
}  // namespace skiff
