#include "catalog/variables.h"

#include <algorithm>

#include "catalog/catalog.h"
#include "catalog/search_path.h"

namespace skiff {
Variable* LocalNames::find(const std::string& name) {
  const auto found = std::ranges::find(variables, ascii_lower(name),
                                       [](const Variable& variable) { return ascii_lower(variable.name); });
  return found == variables.end() ? nullptr : &*found;
}

std::optional<VariableMatch> find_variable(const Names& parts, const Catalog& catalog,
                                           const SqlSettings& settings, const NameRules& names) {
  for (LocalNames* scope = names.locals; scope && parts.size() <= 2; scope = scope->enclosing) {
    if (parts.size() == 2 && ascii_lower(parts[0]) != scope->label) continue;
    if (const Variable* variable = scope->find(parts.back())) return VariableMatch{*variable, scope};
  }
  if (names.temporaries == Temporaries::kHidden || (parts.size() > 1 && !is_session_qualified(parts)))
    return std::nullopt;
  auto variable = catalog.variables().find(parts.back());
  if (!variable || (parts.size() == 1 && !std::ranges::any_of(search_path(settings), is_session_entry)))
    return std::nullopt;
  if (names.temporaries == Temporaries::kRefused) throw temporary_refused(parts);
  return VariableMatch{std::move(*variable), nullptr};
}
}  // namespace skiff
