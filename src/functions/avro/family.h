#pragma once

namespace skiff {
class FunctionRegistry;

void register_avro_functions(FunctionRegistry& registry);
}  // namespace skiff
