#include "analyzer/named_arguments.h"

#include <algorithm>

#include "analyzer/scope.h"
#include "plan/unresolved_expressions.h"

namespace skiff {
bool has_named_arguments(const Exprs& arguments) {
  return std::ranges::any_of(arguments,
                             [](const ExprPtr& argument) { return argument->is<NamedArgument>(); });
}

Exprs arrange_arguments(std::string_view function, const Exprs& arguments,
                        std::span<const ParameterSlot> parameters) {
  const auto fail = [&](std::string_view condition, std::string_view problem) {
    throw_analysis(condition, str_cat('`', function, "` ", problem, '.'));
  };
  if (parameters.empty() && has_named_arguments(arguments))
    fail("NAMED_PARAMETERS_NOT_SUPPORTED", "takes its arguments by position only");
  Exprs placed(std::max(parameters.size(), arguments.size()));
  size_t positional = 0;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i]->is<NamedArgument>()) continue;
    if (positional < i)
      fail("UNEXPECTED_POSITIONAL_ARGUMENT", "has an argument without a name after a named one");
    placed[positional++] = arguments[i];
  }
  for (const ExprPtr& argument : std::span(arguments).subspan(positional)) {
    const auto& [name, value] = *argument->as<NamedArgument>();
    const auto slot = std::ranges::find_if(
        parameters, [&](const ParameterSlot& other) { return ascii_lower(other.name) == ascii_lower(name); });
    if (slot == parameters.end()) {
      fail("UNRECOGNIZED_PARAMETER_NAME",
           str_cat("has no parameter `", name, "`, but ",
                   str_join(parameters, ", ", [](const ParameterSlot& other) { return other.name; })));
    }
    const auto index = static_cast<size_t>(slot - parameters.begin());
    if (placed[index]) {
      fail(index < positional ? "DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.BOTH_POSITIONAL_AND_NAMED"
                              : "DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.DOUBLE_NAMED_ARGUMENT_REFERENCE",
           str_cat("is given `", name, "` twice"));
    }
    placed[index] = value;
  }
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (!placed[i]) placed[i] = parameters[i].by_default;
    if (!placed[i])
      fail("REQUIRED_PARAMETER_NOT_FOUND", str_cat("needs a value for `", parameters[i].name, '`'));
  }
  return placed;
}
}  // namespace skiff
