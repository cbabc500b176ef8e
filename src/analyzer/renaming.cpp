#include <algorithm>

#include "analyzer/expression_resolver.h"

namespace skiff {
namespace {
/// A renamed column is a new one to `df.a` and has no qualifier, though the plan holds it under the old id.
Column renamed(const Column& column, const std::string& name) {
  Attribute attribute = column.attribute();
  attribute.name = name;
  return {make_column(attribute), nullptr, new_column_id()};
}

Relation with_columns(const Relation& input, Columns columns) {
  return make_relation(input.plan, {std::move(columns), input.scope->hidden, input.scope});
}
}  // namespace

Relation rename(const Relation& input, const UnresolvedRename& node) {
  Columns columns = input.columns();
  if (!node.columns.empty() && node.columns.size() != columns.size()) {
    std::string_view condition = "ASSIGNMENT_ARITY_MISMATCH";
    if (node.input && node.input->is<UnresolvedValues>())
      condition = "INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH";
    if (node.input && node.input->is<UnresolvedTableFunction>())
      condition = "NUM_TABLE_VALUE_ALIASES_MISMATCH";
    throw_analysis(condition,
                   str_cat(node.columns.size(), " names are given for ", columns.size(), " columns."));
  }
  for (size_t i = 0; i < node.columns.size(); ++i) columns[i] = renamed(columns[i], node.columns[i]);
  if (node.name.empty() && !node.columns.empty()) return with_columns(input, std::move(columns));
  const auto qualifier =
      node.name.empty() ? nullptr : std::make_shared<const NameParts>(NameParts{node.name});
  for (Column& column : columns) column.qualifier = qualifier;
  return make_relation(input.plan, {std::move(columns)});
}

Relation resolve(const UnresolvedRename& node, Analysis& analysis) {
  return rename(resolve(node.input, analysis), node);
}

Relation resolve(const UnresolvedRenameColumns& node, Analysis& analysis) {
  const Relation input = resolve(node.input, analysis);
  Columns columns = input.columns();
  NameIndex from;
  for (const std::string& name : node.from) from.add(name);
  for (Column& column : columns) {
    // A later pair may rename what an earlier one has.
    for (size_t next = 0; next < from.size();) {
      const std::vector<size_t> pairs = from.find(column.name(), analysis.settings);
      const auto pair = std::ranges::lower_bound(pairs, next);
      if (pair == pairs.end()) break;
      column = renamed(column, node.to[*pair]);
      next = *pair + 1;
    }
  }
  return with_columns(input, std::move(columns));
}

Relation resolve(const UnresolvedDrop& node, Analysis& analysis) {
  const Relation input = resolve(node.input, analysis);
  ExpressionResolver resolver(analysis, input.scope);
  Columns columns = input.columns();
  for (const ExprPtr& expr : node.columns) {
    const auto* name = expr->as<UnresolvedName>();
    const NameMatch match = name ? resolver.find(*name) : NameMatch{};
    if (match.column && match.used == name->parts.size())
      std::erase_if(columns, [&](const Column& column) { return column.identity == match.column->identity; });
  }
  NameIndex names;
  for (const std::string& name : node.names) names.add(name);
  std::erase_if(columns,
                [&](const Column& column) { return !names.find(column.name(), analysis.settings).empty(); });
  return with_columns(input, std::move(columns));
}
}  // namespace skiff
