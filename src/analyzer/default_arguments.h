#pragma once
#include <string>
#include <string_view>

namespace skiff {
/// What Spark's name for a call adds for the arguments left out after the first `given`: ", 1, NULL".
std::string spell_default_arguments(std::string_view function, size_t given);
}  // namespace skiff
