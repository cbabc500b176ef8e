#pragma once

namespace skiff {
class FunctionRegistry;

void register_collation_functions(FunctionRegistry& registry);
}  // namespace skiff
