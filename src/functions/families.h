#pragma once

// Each adds the scalar functions of the file that it is named after.
namespace skiff {
class FunctionRegistry;

void register_arithmetic(FunctionRegistry& registry);
void register_date_parts(FunctionRegistry& registry);
void register_like(FunctionRegistry& registry);
void register_slicing(FunctionRegistry& registry);
void register_row_hashes(FunctionRegistry& registry);
}  // namespace skiff
