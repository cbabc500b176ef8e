#include "functions/sketch/family.h"

#include "functions/registry.h"

namespace skiff {
void add_each(FunctionRegistry& registry, std::initializer_list<std::string_view> names,
              const FunctionEntry& entry) {
  for (const std::string_view name : names) registry.add({name}, entry);
}
}  // namespace skiff
