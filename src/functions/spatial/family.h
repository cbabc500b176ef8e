#pragma once

namespace skiff {
class FunctionRegistry;

void register_spatial_functions(FunctionRegistry& registry);
}  // namespace skiff
