#include "errors/spark_error.h"

#include "errors/sql_states.h"

namespace skiff {
SparkError::SparkError(ErrorKind kind, std::string_view condition, std::string_view message,
                       Parameters parameters)
    : kind_(kind),
      condition_(condition),
      message_(message),
      text_(condition.empty() ? message_ : str_cat('[', condition, "] ", message)),
      parameters_(std::move(parameters)) {
  if (const auto state = sql_state(); !state.empty()) text_ += str_cat(" SQLSTATE: ", state);
}

std::string_view SparkError::sql_state() const { return sql_state_of(condition_); }

SparkError& SparkError::at(const OriginPtr& origin) {
  if (!origin_) origin_ = origin;
  return *this;
}

SparkError unsupported(std::string_view feature) {
  return {ErrorKind::kUnsupportedOperation, "UNSUPPORTED_FEATURE",
          str_cat("Skiff does not support ", feature, " yet.")};
}

void fail_check(const char* condition, const char* file, int line) {
  throw SparkError(ErrorKind::kSpark, "INTERNAL_ERROR",
                   str_cat("A check inside Skiff failed: ", condition, " (", file, ':', line, ")."));
}
}  // namespace skiff
