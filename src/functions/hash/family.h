#pragma once

// Each adds the functions of one file.
namespace skiff {
class FunctionRegistry;

void register_row_hashes(FunctionRegistry& registry);
}  // namespace skiff
