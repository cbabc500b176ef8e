#pragma once
#include <string>

namespace skiff {
/// Throws the exception being handled as a SparkError that names the file. `subclass` is that of
/// FAILED_READ_FILE, for a failure that has no condition of its own.
[[noreturn]] void rethrow_naming_file(const std::string& uri, const char* subclass = "NO_HINT");
}  // namespace skiff
