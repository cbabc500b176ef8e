#pragma once
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "errors/origin.h"
#include "errors/str_cat.h"

namespace skiff {
/// The JVM exception that Spark would throw, which picks the exception type in the client.
enum class ErrorKind : uint8_t {
  kSpark,  ///< SparkException
  kAnalysis,
  kParse,
  kArithmetic,
  kNumberFormat,
  kDateTime,
  kIllegalArgument,
  kArrayIndexOutOfBounds,
  kNoSuchElement,
  kUnsupportedOperation,
  kRuntime,
  kUpgrade,
};

/// Every failure that reaches a user. It stops at the task and RPC boundaries.
class SparkError : public std::exception {
 public:
  using Parameters = std::vector<std::pair<std::string, std::string>>;

  /// `condition` is Spark's name for the failure, such as "DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION".
  SparkError(ErrorKind kind, std::string_view condition, std::string_view message,
             Parameters parameters = {});

  /// "[CONDITION] message SQLSTATE: 22012"
  const char* what() const noexcept override { return text_.c_str(); }
  ErrorKind kind() const { return kind_; }
  const std::string& condition() const { return condition_; }
  const std::string& message() const { return message_; }
  const Parameters& parameters() const { return parameters_; }
  /// Empty for a condition that Spark gives none.
  std::string_view sql_state() const;
  const OriginPtr& origin() const { return origin_; }
  /// Sets the place in the query unless one is known, so the innermost place wins.
  SparkError& at(const OriginPtr& origin);

 private:
  ErrorKind kind_;
  std::string condition_;
  std::string message_;
  std::string text_;
  Parameters parameters_;
  OriginPtr origin_;
};

/// A refusal by name: "Skiff does not support <feature> yet."
SparkError unsupported(std::string_view feature);

[[noreturn]] void fail_check(const char* condition, const char* file, int line);
}  // namespace skiff

/// A broken invariant fails the query with INTERNAL_ERROR and spares the server.
#define SKIFF_CHECK(condition) \
  ((condition) ? void(0) : ::skiff::fail_check(#condition, __FILE_NAME__, __LINE__))
#define SKIFF_UNREACHABLE() ::skiff::fail_check("unreachable", __FILE_NAME__, __LINE__)
