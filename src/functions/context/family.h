#pragma once

// Each adds the functions of one file.
namespace skiff {
class FunctionRegistry;

void register_query_context(FunctionRegistry& registry);
void register_random(FunctionRegistry& registry);
}  // namespace skiff
