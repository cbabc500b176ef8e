#include <algorithm>

#include "analyzer/expression_resolver.h"
#include "analyzer/operators.h"
#include "catalog/variables.h"
#include "plan/unresolved_builders.h"
#include "types/value_text.h"

// The part of ExpressionResolver that looks up the names that are not columns.
namespace skiff {
ExprPtr ExpressionResolver::as_computed(const ExprPtr& value) {
  if (!value->is<Literal>() && !value->is<ColumnRef>()) return value;
  return make_expr(Coalesce{{value}}, value->type, value->nullable);
}

ExprPtr ExpressionResolver::resolve_bare_function(const ExprPtr& expr) {
  constexpr std::pair<std::string_view, const char*> kFunctions[] = {
      {"current_date", "current_date"}, {"current_timestamp", "current_timestamp"},
      {"current_time", "current_time"}, {"current_user", "current_user"},
      {"user", "current_user"},         {"session_user", "current_user"},
      {"current_path", "current_path"}, {"grouping__id", "grouping_id"}};
  const UnresolvedName& name = *expr->as<UnresolvedName>();
  if (name.parts.size() != 1 || name.plan_id) return nullptr;
  const auto* function =
      std::ranges::find(kFunctions, ascii_lower(name.parts[0]), [](const auto& row) { return row.first; });
  if (function == std::end(kFunctions) || find_below(name.parts).column ||
      find_column(parameters_, name.parts, settings()).column)
    return nullptr;
  LocalNames* locals = analysis_.names.locals;
  if (locals && !locals->of_table_function && locals->find(name.parts[0]) &&
      settings().flag("spark.sql.legacy.allowUdfParameterToShadowParameterlessFunction"))
    return nullptr;
  const ExprPtr call = call_of(function->second, {});
  ExprPtr resolved = resolve_call(*call->as<UnresolvedCall>(), expr->origin);
  spellings_.texts[expr.get()] = column_name(call, spellings_, settings());
  return resolved;
}

ExprPtr ExpressionResolver::resolve_variable(const ExprPtr& expr) {
  const NameParts& parts = expr->as<UnresolvedName>()->parts;
  for (size_t used = std::min<size_t>(parts.size(), 3); used > 0; --used) {
    const auto match = find_variable({parts.begin(), parts.begin() + static_cast<ptrdiff_t>(used)},
                                     analysis_.catalog, settings(), analysis_.names);
    if (!match) continue;
    const Variable& variable = match->variable;
    ExprPtr value = as_computed(variable.argument ? variable.argument : make_literal(variable.value));
    std::string spelling = variable.name;
    if (!variable.argument) {
      spelling = str_cat("variablereference(",
                         match->owner ? "local." + quote_if_needed(match->owner->label) : "system.session",
                         '.', quote_if_needed(variable.name), '=',
                         to_sql(variable.value, TimeZone::named(settings().time_zone)), ')');
    }
    for (const std::string& field : std::span(parts).subspan(used)) {
      spelling += '.' + field;
      value = make_extract(value, make_literal(Value::of_string(field)), settings(), expr->origin);
    }
    spellings_.texts[expr.get()] = spelling;
    return value;
  }
  return nullptr;
}
}  // namespace skiff
