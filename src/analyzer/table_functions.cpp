#include <algorithm>
#include <array>

#include "analyzer/generators.h"
#include "analyzer/operators.h"
#include "analyzer/pending.h"
#include "analyzer/python_tables.h"
#include "analyzer/routines.h"
#include "eval/fold.h"
#include "functions/scalar.h"
#include "sources/range_table.h"
#include "sql/keywords.h"
#include "types/text_cursor.h"

// The built-in functions that stand in FROM.
namespace skiff {
namespace {
Relation resolve_range(const Exprs& arguments, const SqlSettings& settings) {
  if (arguments.empty() || arguments.size() > 4) throw_argument_count("range", "1 to 4", arguments.size());
  std::array<int64_t, 4> numbers{0, 0, 1, settings.default_parallelism};
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!is_foldable(arguments[i]))
      throw_analysis("NON_FOLDABLE_ARGUMENT", "The arguments of `range` must be constants.");
    const bool numeric = can_cast_implicitly(arguments[i]->type, TypeId::kLong, settings.ansi);
    const Value value = numeric ? evaluate_constant(coerce(arguments[i], TypeId::kLong, settings)) : Value();
    if (value.is_null())
      throw_analysis("UNEXPECTED_INPUT_TYPE", "The arguments of `range` must be integers.");
    numbers[arguments.size() == 1 ? 1 : i] = value.as_long();
  }
  if (numbers[2] == 0 || numbers[3] < 1 || numbers[3] > INT32_MAX)
    throw_analysis("FAILED_FUNCTION_CALL",
                   "`range` needs a step other than 0 and a positive number of partitions.");
  return make_relation(
      make_scan(make_range_table(numbers[0], numbers[1], numbers[2], static_cast<int32_t>(numbers[3]))));
}

Relation keyword_table(Analysis& analysis) {
  UnresolvedValues values;
  const bool enforced = reserves_keywords(analysis.settings);
  std::map<std::string, bool> sorted;
  for (const auto& [word, reserved] : keywords()) sorted.emplace(ascii_upper(std::string(word)), reserved);
  for (const auto& [word, reserved] : sorted) {
    values.rows.push_back(
        {make_literal(Value::of_string(word)), make_literal(Value::of_boolean(reserved && enforced))});
  }
  return rename(resolve(values, analysis), {nullptr, "", {"keyword", "reserved"}});
}
}  // namespace

Relation resolve(const UnresolvedTableFunction& node, Analysis& analysis) {
  if (auto defined = resolve_table_routine(node, analysis)) return std::move(*defined);
  const std::string name = ascii_lower(node.name);
  const Relation input = single_row();
  ExpressionResolver resolver(analysis, input.scope);
  if (is_generator(name)) {
    const Generator generator = resolve_generator(name, node.arguments, false, resolver);
    refuse_pending(generator.node.list, "A table function");
    Scope scope;
    for (const NamedExpr& named : generator.columns) scope.columns.push_back(new_column(named.column));
    return make_relation(generator.apply(input.plan), std::move(scope));
  }
  if (name == "range") {
    const Exprs arguments = resolver.resolve_all(node.arguments);
    for (const ExprPtr& argument : arguments) refuse_pending(argument, "A table function");
    return resolve_range(arguments, analysis.settings);
  }
  if (auto python = resolve_registered_python_table(node, analysis)) return std::move(*python);
  if (name != "sql_keywords")
    throw_analysis("UNRESOLVABLE_TABLE_VALUED_FUNCTION",
                   str_cat("Skiff has no table function named `", node.name, "`."));
  if (!node.arguments.empty()) throw_argument_count(name, "0", node.arguments.size());
  return keyword_table(analysis);
}
}  // namespace skiff
