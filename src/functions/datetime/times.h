#pragma once
#include "functions/function.h"

namespace skiff {
class FunctionRegistry;

void register_times(FunctionRegistry& registry);
/// `make_timestamp(date, time, zone)`; the last two may be left out.
ScalarFunction bind_date_at_time(const CallSite& call, TypeId type);
}  // namespace skiff
