#pragma once
#include <initializer_list>
#include <string_view>

// Each adds the functions of one file.
namespace skiff {
class FunctionRegistry;
struct FunctionEntry;

/// Adds functions that share a binder but are not aliases of one another.
void add_each(FunctionRegistry& registry, std::initializer_list<std::string_view> names,
              const FunctionEntry& entry);

void register_bitmaps(FunctionRegistry& registry);
void register_count_min(FunctionRegistry& registry);
void register_hll_functions(FunctionRegistry& registry);
void register_theta_functions(FunctionRegistry& registry);
void register_kll_functions(FunctionRegistry& registry);
void register_top_k_functions(FunctionRegistry& registry);
}  // namespace skiff
