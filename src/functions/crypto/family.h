#pragma once

// Each adds the functions of one file.
namespace skiff {
class FunctionRegistry;

void register_aes(FunctionRegistry& registry);
void register_digests(FunctionRegistry& registry);
}  // namespace skiff
