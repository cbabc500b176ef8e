#pragma once
#include <cstddef>

#include "errors/function_ref.h"

namespace skiff {
/// Calls `call` for each index below `count`, on several threads if there are many or if they are `remote`:
/// for work that waits on a storage, which the scheduler's threads may not. Throws the failure of the least
/// index.
void call_in_parallel(size_t count, FunctionRef<void(size_t)> call, bool remote = false);
}  // namespace skiff
