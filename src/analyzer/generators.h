#pragma once
#include "analyzer/expression_resolver.h"

namespace skiff {
/// Whether the function, named in lower case, gives rows: `explode`, `inline`, `stack` and their kin.
bool is_generator(std::string_view name);
const std::vector<std::string>& generator_names();

/// An Explode without its input, and the generator's columns in terms of it.
struct Generator {
  Explode node;
  NamedExprs columns;
  Exprs arguments{};

  /// Gives the input's columns and then `columns`.
  PlanPtr apply(const PlanPtr& input) const;
};
/// `outer` also keeps the rows that generate none, as the names that end in `_outer` do.
Generator resolve_generator(std::string_view name, const Exprs& written, bool outer,
                            ExpressionResolver& resolver);
}  // namespace skiff
