#pragma once

// Each adds the functions of one file.
namespace skiff {
class FunctionRegistry;

void register_json_conversions(FunctionRegistry& registry);
void register_json_extraction(FunctionRegistry& registry);
}  // namespace skiff
