#pragma once
#include <string>

namespace skiff {
/// Adds the functions of a shared library that follows skiff_udf.h to the built-in ones. Throws SparkError.
/// Requires: no other thread runs yet.
void load_native_functions(const std::string& library);
}  // namespace skiff
