#pragma once

namespace skiff {
class FunctionRegistry;

void register_url_functions(FunctionRegistry& registry);
}  // namespace skiff
