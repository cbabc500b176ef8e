#pragma once
#include <map>

#include "analyzer/analysis.h"

namespace skiff {
/// The rows of the table or view of this name, qualified by its whole name; empty if there is none.
std::optional<Relation> resolve_in_catalog(const NameParts& parts, Analysis& analysis,
                                           const std::map<std::string, std::string>& read_options = {});
}  // namespace skiff
