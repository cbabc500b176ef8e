#pragma once
#include <span>
#include <string>

#include "plan/node.h"

namespace skiff {
struct ParameterSlot {
  std::string name;
  ExprPtr by_default{};  ///< Null if an argument is required.
};

bool has_named_arguments(const Exprs& arguments);
/// Unresolved arguments, some of them NamedArgument, in the order of `parameters` and with defaults for those
/// left out. Surplus positional ones are kept. Throws Spark's errors for names that do not fit.
Exprs arrange_arguments(std::string_view function, const Exprs& arguments,
                        std::span<const ParameterSlot> parameters);
}  // namespace skiff
