#pragma once
#include <string>
#include <vector>

namespace skiff {
/// The patterns without `{a,b}` that together match what this one does. Throws SparkError past 100,000.
std::vector<std::string> expand_braces(const std::string& pattern);
}  // namespace skiff
