#pragma once

// Each adds the functions of one file.
namespace skiff {
class FunctionRegistry;

void register_arithmetic(FunctionRegistry& registry);
void register_bits(FunctionRegistry& registry);
void register_choice(FunctionRegistry& registry);
void register_elementary(FunctionRegistry& registry);
void register_rounding(FunctionRegistry& registry);
}  // namespace skiff
