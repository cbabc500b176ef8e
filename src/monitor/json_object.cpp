#include "monitor/json_object.h"

#include <unicode/unistr.h>

#include "errors/str_cat.h"
#include "types/json_string.h"

namespace skiff {
JsonObject& JsonObject::text(std::string_view name, std::string_view value) {
  std::string valid;
  icu::UnicodeString::fromUTF8(value).toUTF8String(valid);
  return raw(name, json_string(valid));
}

JsonObject& JsonObject::number(std::string_view name, int64_t value) { return raw(name, str_cat(value)); }

JsonObject& JsonObject::raw(std::string_view name, std::string_view json) {
  members_ += str_cat(members_.empty() ? "\"" : ",\"", name, "\":", json);
  return *this;
}

JsonObject& JsonObject::append(const JsonObject& other) {
  members_ += str_cat(members_.empty() || other.members_.empty() ? "" : ",", other.members_);
  return *this;
}
}  // namespace skiff
