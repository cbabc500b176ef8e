#pragma once
#include "functions/function.h"

namespace skiff {
/// Completes a function whose kernel gives maps of unchecked entries. A null key is then an error, and so is
/// a repeated one unless the session lets the last value win.
ScalarFunction with_checked_keys(const CallSite& call, ScalarFunction function);
}  // namespace skiff
