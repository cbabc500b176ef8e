#pragma once

// Each adds the functions of one file.
namespace skiff {
class FunctionRegistry;

void register_arrays(FunctionRegistry& registry);
void register_higher_order(FunctionRegistry& registry);
void register_lookup(FunctionRegistry& registry);
void register_maps(FunctionRegistry& registry);
void register_sets(FunctionRegistry& registry);
void register_float_vectors(FunctionRegistry& registry);
}  // namespace skiff
