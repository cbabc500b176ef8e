#pragma once
#include "functions/function.h"

namespace skiff {
/// How often each row comes in a sample with replacement. It takes no arguments and gives an int.
ScalarFunctionPtr poisson_counts(double mean, int64_t seed);
}  // namespace skiff
