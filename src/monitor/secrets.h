#pragma once
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "errors/spark_error.h"

namespace skiff {
/// Spark's mark for what it does not show.
constexpr std::string_view kRedacted = "*********(redacted)";

/// Whether a setting, option or column of this name holds a password, token or key.
bool is_secret_name(std::string_view name);

/// Keeps secrets out of text that is shown or logged. It finds them by their place: after a secret's name,
/// in a URL's user part, or as a cipher's key. It also finds the values that it was told of, anywhere.
class Secrets {
 public:
  /// Remembers the value of a secret's name, and any secret within another value.
  void note(std::string_view name, std::string_view value);
  /// Remembers those that it finds by their place, as a later message may quote them without it.
  void note_in(std::string_view text);
  void note_all(const Secrets& other);

  /// For SQL text and plans.
  std::string hide(std::string_view text) const;
  /// The message loses only known values and URLs' passwords, since in prose a place means little. The SQL
  /// text keeps its length, so that the error's position holds.
  SparkError hide(const SparkError& error) const;

 private:
  void remember(std::string_view value);

  std::set<std::string, std::less<>> values_;
};
}  // namespace skiff
