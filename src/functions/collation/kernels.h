#pragma once
#include "functions/function.h"

namespace skiff {
/// What replaces the kernel of a string function, by its first name, for strings of a collation that does not
/// compare bytes. Empty if the function's own kernel is right for them.
Kernel collated_kernel(std::string_view function, size_t arguments, CollationId id);
}  // namespace skiff
