#include "storage/objects/bucket.h"

#include <system_error>

#include "errors/spark_error.h"

namespace skiff {
std::string StoreSettings::first(std::initializer_list<std::string> keys) const {
  for (const std::string& key : keys) {
    if (const auto found = values.find(ascii_lower(key)); found != values.end()) return found->second;
  }
  return "";
}

void StoreSettings::refuse(std::initializer_list<std::string> prefixes) const {
  for (const auto& [key, value] : values) {
    for (const std::string& prefix : prefixes) {
      if (key.starts_with(ascii_lower(prefix)) && !value.empty() && ascii_lower(value) != "false")
        throw unsupported(str_cat("the setting ", key));
    }
  }
}

void fail_request(int status, std::string_view key, std::string_view cause) {
  int code = EIO;
  if (status == kHttpNotFound) code = ENOENT;
  if (status == 401 || status == 403) code = EACCES;
  if (status == kHttpPreconditionFailed) cause = "it has changed since it was listed";
  const std::string answer = status > 0 ? str_cat(" (HTTP ", status, ')') : "";
  throw std::system_error(code, std::generic_category(), str_cat('/', key, ": ", cause, answer));
}
}  // namespace skiff
