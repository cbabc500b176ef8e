#pragma once

namespace skiff {
class FunctionRegistry;

void register_variant_functions(FunctionRegistry& registry);
void register_variant_schemas(FunctionRegistry& registry);
}  // namespace skiff
