#pragma once
#include <string>

#include "formats/options.h"

namespace skiff {
/// Throws the exception being handled as a SparkError that names the file. `subclass` is that of
/// FAILED_READ_FILE, for a failure that has no condition of its own.
[[noreturn]] void rethrow_naming_file(const std::string& uri, const char* subclass = "NO_HINT");

/// The failures for which a read passes over the rest of a file.
struct IgnoredFailures {
  bool corrupt = false;
  bool missing = false;

  static IgnoredFailures of(const Options& options);

  /// Returns if the exception being handled is one of them, and else is `rethrow_naming_file`.
  void pass_or_rethrow(const std::string& uri, const char* subclass = "NO_HINT") const;
};
}  // namespace skiff
