#pragma once

namespace skiff {
class FunctionRegistry;

void register_pandas_functions(FunctionRegistry& registry);
}  // namespace skiff
