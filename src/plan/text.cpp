#include "plan/text.h"

#include "errors/str_cat.h"
#include "functions/function.h"
#include "plan/expressions.h"
#include "plan/plans.h"
#include "plan/rewrite.h"
#include "plan/table.h"
#include "plan/unresolved_expressions.h"
#include "plan/unresolved_file_reads.h"
#include "plan/unresolved_plans.h"
#include "types/value_text.h"

namespace skiff {
namespace {
constexpr std::string_view kOperatorTexts[] = {" = ", " != ", " < ", " <= ", " > ", " >= ", " <=> "};
constexpr std::string_view kJoinTexts[] = {"inner", "left", "right", "full",
                                           "semi",  "anti", "mark",  "single"};
constexpr std::string_view kPartitioningTexts[] = {"coalesce", "round robin", "by id", "by range"};

std::string column_text(const Attribute& column) { return str_cat(column.name, '#', column.id); }

std::string list_text(const Exprs& exprs, std::string_view separator = ", ") {
  return str_join(exprs, separator, [](const ExprPtr& expr) { return to_text(expr); });
}

Exprs exprs_in(const TreeNode& node) {
  Exprs exprs;
  for_each_expr(node, [&](const ExprPtr& expr) { exprs.push_back(expr); });
  return exprs;
}

std::string named_text(const NamedExprs& columns) {
  const auto text_of = [](const NamedExpr& named) {
    const auto* reference = named.expr->as<ColumnRef>();
    if (reference != nullptr && reference->column.id == named.column.id) return column_text(named.column);
    return str_cat(to_text(named.expr), " AS ", column_text(named.column));
  };
  return str_cat('[', str_join(columns, ", ", text_of), ']');
}

std::string keys_text(const SortKeys& keys) {
  const auto text_of = [](const SortKey& key) {
    const std::string_view nulls = key.nulls_first ? " NULLS FIRST" : " NULLS LAST";
    return str_cat(to_text(key.expr), key.ascending ? "" : " DESC",
                   key.nulls_first == key.ascending ? "" : nulls);
  };
  return str_cat('[', str_join(keys, ", ", text_of), ']');
}

std::string join_text(const Join& join) {
  return str_cat(kJoinTexts[static_cast<size_t>(join.kind)], join.lateral ? " lateral" : "",
                 join.condition ? " on " + to_text(join.condition) : "",
                 join.membership ? " in " + to_text(join.membership) : "",
                 join.marks.empty() ? "" : " AS " + column_text(join.marks[0]),
                 join.build == Side::kLeft ? ", build left" : ", build right");
}

std::string dotted(const std::vector<std::string>& parts) { return str_join(parts, ".", std::identity()); }

/// Empty unless the expression is one that the analyzer has yet to see, and has a name to show.
std::string unresolved_text(const Expr& expr) {
  if (const auto* name = expr.as<UnresolvedName>()) return dotted(name->parts);
  if (const auto* star = expr.as<UnresolvedStar>())
    return star->target.empty() ? "*" : dotted(star->target) + ".*";
  if (const auto* alias = expr.as<UnresolvedAlias>())
    return str_cat(to_text(alias->child), " AS ", str_join(alias->names, ", ", std::identity()));
  if (const auto* cast = expr.as<UnresolvedCast>())
    return str_cat("cast(", to_text(cast->child), " AS ", cast->target.sql(), ')');
  const auto* call = expr.as<UnresolvedCall>();
  if (!call) return "";
  if (call->arguments.size() == 2 && call->name.find_first_not_of("+-*/%&|^=!<>") == std::string::npos)
    return str_cat('(', list_text(call->arguments, str_cat(' ', call->name, ' ')), ')');
  return str_cat(call->name, call->distinct ? "(DISTINCT " : "(", list_text(call->arguments), ')');
}

std::string details(const Plan& plan) {
  if (const auto* relation = plan.as<UnresolvedRelation>()) return dotted(relation->parts);
  if (const auto* relation = plan.as<UnresolvedTableWithOptions>()) return dotted(relation->parts);
  if (const auto* function = plan.as<UnresolvedTableFunction>())
    return str_cat(function->name, '(', list_text(exprs_in(plan)), ')');
  if (const auto* scan = plan.as<Scan>()) {
    return str_cat(scan->table->describe(), " [", str_join(scan->columns, ", ", column_text), ']');
  }
  if (const auto* project = plan.as<Project>()) return named_text(project->columns);
  if (const auto* aggregate = plan.as<Aggregate>())
    return str_cat(named_text(aggregate->keys), ' ', named_text(aggregate->aggregates));
  if (const auto* join = plan.as<Join>()) return join_text(*join);
  if (const auto* sort = plan.as<Sort>()) {
    return str_cat(keys_text(sort->keys), sort->global ? "" : " within partitions",
                   sort->limit ? str_cat(" top ", *sort->limit) : "");
  }
  if (const auto* limit = plan.as<Limit>()) {
    return str_cat(limit->count ? str_cat(*limit->count) : "all",
                   limit->offset > 0 ? str_cat(" offset ", limit->offset) : "");
  }
  if (const auto* window = plan.as<Window>()) {
    return str_cat(named_text(window->functions), " by [", list_text(window->partition), "] order ",
                   keys_text(window->order));
  }
  if (const auto* repartition = plan.as<Repartition>()) {
    return str_cat(repartition->count, ' ',
                   kPartitioningTexts[static_cast<size_t>(repartition->partitioning)], ' ',
                   keys_text(repartition->keys));
  }
  if (const auto* tail = plan.as<Tail>()) return str_cat(tail->count);
  if (const auto* shared = plan.as<Shared>()) return str_cat(shared->key);
  return list_text(exprs_in(plan));
}

void print_tree(const PlanPtr& plan, size_t depth, FunctionRef<std::string(const Plan&)> note,
                std::string& out) {
  // A hint without a name only carries a DataFrame's id.
  if (const auto* hint = plan->as<UnresolvedHint>(); hint && hint->name.empty())
    return print_tree(hint->input, depth, note, out);
  const std::string text = details(*plan);
  out += str_cat(std::string(depth * 2, ' '), plan->kind(), text.empty() ? "" : " ", text, note(*plan), '\n');
  const auto print_input = [&](const PlanPtr& input) { print_tree(input, depth + 1, note, out); };
  for (const ExprPtr& expr : exprs_in(*plan)) {
    any_expr(expr, [&](const Expr& node) {
      for_each_plan(node, print_input);
      return false;
    });
  }
  for_each_plan(*plan, print_input);
}
}  // namespace

std::string node_details(const Plan& plan) { return details(plan); }

std::string to_text(const ExprPtr& expr) {
  if (std::string text = unresolved_text(*expr); !text.empty()) return text;
  if (const auto* literal = expr->as<Literal>()) return to_sql(literal->value);
  if (const auto* reference = expr->as<ColumnRef>()) return column_text(reference->column);
  if (const auto* compare = expr->as<Compare>()) {
    return str_cat(
        '(', list_text({compare->left, compare->right}, kOperatorTexts[static_cast<size_t>(compare->op)]),
        ')');
  }
  if (const auto* junction = expr->as<And>()) return str_cat('(', list_text(junction->terms, " AND "), ')');
  if (const auto* junction = expr->as<Or>()) return str_cat('(', list_text(junction->terms, " OR "), ')');
  if (const auto* field = expr->as<GetField>())
    return str_cat(to_text(field->child), '.', field->child->type.fields()[field->index].name);

  const std::string arguments = list_text(exprs_in(*expr));
  if (const auto* call = expr->as<Call>()) {
    return str_cat(call->function->name, '(', arguments,
                   call->function->name == "cast" ? " AS " + expr->type.sql() : "", ')');
  }
  if (const auto* call = expr->as<AggregateCall>())
    return str_cat(call->function->name, call->distinct ? "(DISTINCT " : "(", arguments, ')');
  if (const auto* call = expr->as<WindowCall>()) {
    return str_cat(call->aggregate ? call->aggregate->name : call->function->name, '(', arguments, ')');
  }
  return str_cat(ascii_lower(expr->kind()), '(', arguments, ')');
}

std::string to_text(const PlanPtr& plan, FunctionRef<std::string(const Plan&)> note) {
  std::string out;
  print_tree(plan, 0, note, out);
  return out;
}

std::string to_text(const PlanPtr& plan) {
  return to_text(plan, [](const Plan&) { return std::string(); });
}
}  // namespace skiff
