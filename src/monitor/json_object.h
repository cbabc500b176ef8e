#pragma once
#include <cstdint>
#include <string>
#include <string_view>

namespace skiff {
/// Writes a JSON object a member at a time. Bytes that are not UTF-8 become U+FFFD.
class JsonObject {
 public:
  JsonObject& text(std::string_view name, std::string_view value);
  JsonObject& number(std::string_view name, int64_t value);
  /// `json` is a value that is JSON already.
  JsonObject& raw(std::string_view name, std::string_view json);
  JsonObject& append(const JsonObject& other);
  std::string str() const { return '{' + members_ + '}'; }

 private:
  std::string members_;
};
}  // namespace skiff
