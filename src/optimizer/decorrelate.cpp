#include "optimizer/decorrelate.h"

#include <algorithm>

#include "errors/spark_error.h"
#include "functions/aggregate/accumulator.h"
#include "plan/calls.h"
#include "plan/collations.h"
#include "plan/join_keys.h"
#include "types/collation.h"
#include "vector/builder.h"

namespace skiff {
namespace {
Attributes columns_among(Attributes columns, const ColumnSet& ids) {
  std::erase_if(columns, [&](const Attribute& column) { return !ids.contains(column.id); });
  return columns;
}

void pass_on(NamedExprs& to, const Attributes& columns) {
  for (const NamedExpr& named : pass_columns(columns)) {
    if (std::ranges::none_of(to, [&](const NamedExpr& other) { return other.column.id == named.column.id; }))
      to.push_back(named);
  }
}

/// A plan with the rows for every binding, and the columns that say which one a row is for.
struct Bound {
  PlanPtr plan;
  Attributes bindings;
  bool from_equalities = false;  ///< Then a row with a null binding is for no outer row.
};

class Unnester {
 public:
  Unnester(const PlanPtr& inner, PlanPtr outer, const SqlSettings& settings)
      : outer_(std::move(outer)),
        columns_(columns_among(free_columns(inner), ids_of(outer_->output))),
        ids_(ids_of(columns_)),
        settings_(settings) {}

  Decorrelated finish(const Bound& bound) const { return {bound.plan, match({nullptr, columns_}, bound)}; }

  Bound bind(const PlanPtr& plan) {
    if (!reads_outer(plan)) {
      const Bound all = domain();
      return {make_plan(Join{plan, all.plan, JoinKind::kInner, nullptr}), all.bindings};
    }
    if (const auto* join = plan->as<Join>()) return bind_join(*join);
    if (const auto* node = plan->as<Union>()) return bind_union(*node);
    if (const auto* limit = plan->as<Limit>()) return bind_limit(*limit);
    if (const auto* aggregate = plan->as<Aggregate>(); aggregate != nullptr && aggregate->keys.empty())
      return bind_total(*aggregate);
    if (const auto* filter = plan->as<Filter>();
        filter != nullptr && !reads_outer(filter->input) && !binds_collated()) {
      if (std::optional<Bound> bound = bind_by_equalities(*filter)) return *bound;
    }

    Bound input;
    for_each_plan(*plan, [&](const PlanPtr& only) { input = bind(only); });
    if (plan->is<Sort>() || plan->is<Repartition>()) return input;
    input.plan = restate(map_plans(plan, [&](const PlanPtr&) { return input.plan; }), input);
    return with_bindings_kept(std::move(input));
  }

  /// The groups that have rows.
  Bound bind_groups(const Aggregate& total, Substitutions& values) {
    Bound input = bind(total.input);
    Aggregate groups{input.plan, pass_columns(input.bindings), total.aggregates};
    for (NamedExpr& named : groups.aggregates) {
      const auto accumulator = named.expr->as<AggregateCall>()->function->make_accumulator();
      accumulator->resize(1);
      const Value of_nothing = value_at(*accumulator->finish(1), 0);
      const ColumnId id = named.column.id;
      named.column = new_attribute(named.column.name, named.column.type);
      const ExprPtr column = make_column(named.column);
      values[id] =
          of_nothing.is_null() ? column : make_coalesce({column, make_literal(of_nothing)}, column->type);
    }
    input.plan = restate(make_plan(std::move(groups)), input);
    return input;
  }

 private:
  bool reads_outer(const PlanPtr& plan) const { return !columns_among(free_columns(plan), ids_).empty(); }

  bool binds_collated() const { return std::ranges::any_of(columns_, contains_collated, &Attribute::type); }

  /// Strings that are equal in their collation are still different bindings.
  static ExprPtr exactly(const Attribute& column) {
    return contains_collated(column.type) ? recollate(make_column(column), kBinaryCollation)
                                          : make_column(column);
  }

  Bound domain() const {
    ColumnMap renamed;
    Aggregate distinct{renumber(outer_, renamed), {}, {}};
    for (Attribute column : columns_) {
      column.id = renamed.at(column.id);
      distinct.keys.push_back(name_expr(column.name, exactly(column)));
    }
    PlanPtr plan = make_plan(std::move(distinct));
    return {plan, plan->output};
  }

  /// The node, with its own expressions reading the bindings.
  PlanPtr restate(const PlanPtr& node, const Bound& bound) const {
    Substitutions bindings;
    for (size_t i = 0; i < columns_.size(); ++i) {
      const ExprPtr binding = make_column(bound.bindings[i]);
      bindings.emplace(columns_[i].id, contains_collated(columns_[i].type)
                                           ? make_cast(binding, columns_[i].type, CastMode::kAnsi, settings_)
                                           : binding);
    }
    return map_exprs(node, [&](const ExprPtr& expr) { return substitute(expr, bindings); });
  }

  static Exprs match(const Bound& left, const Bound& right) {
    const CompareOp op =
        left.from_equalities || right.from_equalities ? CompareOp::kEqual : CompareOp::kNullSafeEqual;
    Exprs terms;
    for (size_t i = 0; i < left.bindings.size(); ++i)
      terms.push_back(make_compare(op, exactly(left.bindings[i]), make_column(right.bindings[i])));
    return terms;
  }

  static Attributes fresh(Attributes columns) {
    for (Attribute& column : columns) column = new_attribute(column.name, column.type);
    return columns;
  }

  /// Makes the top node, which has one input, keep bindings apart and pass them on.
  static Bound with_bindings_kept(Bound bound) {
    const PlanPtr plan = bound.plan;
    if (const auto* project = plan->as<Project>()) {
      Project wider = *project;
      pass_on(wider.columns, bound.bindings);
      bound.plan = make_plan(std::move(wider));
    } else if (const auto* aggregate = plan->as<Aggregate>()) {
      Aggregate finer = *aggregate;
      pass_on(finer.keys, bound.bindings);
      bound.plan = make_plan(std::move(finer));
    } else if (const auto* window = plan->as<Window>()) {
      Window finer = *window;
      std::ranges::move(make_columns(bound.bindings), std::back_inserter(finer.partition));
      bound.plan = make_plan(std::move(finer));
    } else if (const auto* expand = plan->as<Expand>()) {
      Expand wider = *expand;
      for (Exprs& projection : wider.projections)
        std::ranges::move(make_columns(bound.bindings), std::back_inserter(projection));
      bound.bindings = fresh(bound.bindings);
      std::ranges::copy(bound.bindings, std::back_inserter(wider.columns));
      bound.plan = make_plan(std::move(wider));
    } else if (!plan->is<Filter>() && !plan->is<Explode>()) {
      throw unsupported(str_cat(plan->kind(), " in a correlated subquery"));
    }
    return bound;
  }

  /// If the filter equates every outer column to something of its input, those are the bindings.
  std::optional<Bound> bind_by_equalities(const Filter& filter) const {
    const ColumnSet own = ids_of(filter.input->output);
    Exprs terms = conjuncts(filter.condition);
    Project project{filter.input, pass_columns(filter.input->output)};
    Bound bound{nullptr, {}, true};
    for (const Attribute& column : columns_) {
      ExprPtr value;
      const auto defines = [&](const ExprPtr& outer, const ExprPtr& inner) {
        if (outer->is<ColumnRef>() && outer->as<ColumnRef>()->column.id == column.id &&
            reads_only(inner, own) && !can_raise(inner))
          value = inner;
        return value != nullptr;
      };
      const auto equality = std::ranges::find_if(terms, [&](const ExprPtr& term) {
        const auto* compare = term->as<Compare>();
        return compare != nullptr && compare->op == CompareOp::kEqual &&
               (defines(compare->left, compare->right) || defines(compare->right, compare->left));
      });
      if (equality == terms.end()) return std::nullopt;
      // A null binding matches no outer row, so the equality need not stay as a test for null.
      terms.erase(equality);
      bound.bindings.push_back(project.columns.emplace_back(name_expr(column.name, value)).column);
    }
    const PlanPtr extended = make_plan(std::move(project));
    bound.plan = terms.empty() ? extended : restate(filtered(extended, terms), bound);
    return bound;
  }

  /// Rows with a null binding that came from equalities must go before they meet real ones.
  static PlanPtr without_null_bindings(const Bound& bound) {
    Exprs present;
    for (const ExprPtr& column : bound.from_equalities ? make_columns(bound.bindings) : Exprs{})
      present.push_back(make_not(make_is_null(column)));
    return filtered(bound.plan, present);
  }

  Bound bind_total(const Aggregate& total) {
    Substitutions values;
    const Bound groups = bind_groups(total, values);
    const Bound all = domain();
    Project project{make_plan(Join{all.plan, groups.plan, JoinKind::kLeft, make_and(match(all, groups))}),
                    pass_columns(all.bindings)};
    for (const NamedExpr& named : total.aggregates)
      project.columns.push_back({named.column, values.at(named.column.id)});
    return {make_plan(std::move(project)), all.bindings};
  }

  Bound bind_join(Join join) {
    const bool left_alone = !reads_outer(join.right) && !keeps_unmatched(join.kind, Side::kRight);
    const bool right_alone = !left_alone && !reads_outer(join.left) &&
                             (join.kind == JoinKind::kInner || join.kind == JoinKind::kRight);
    if (left_alone || right_alone) {
      PlanPtr& side = left_alone ? join.left : join.right;
      Bound bound = bind(side);
      side = bound.plan;
      bound.plan = restate(make_plan(std::move(join)), bound);
      return bound;
    }
    const Bound left = bind(join.left);
    const Bound right = bind(join.right);
    join.left = without_null_bindings(left);
    join.right = without_null_bindings(right);
    join.condition = make_and({join.condition, make_and(match(left, right))});
    const JoinKind kind = join.kind;
    Bound result = kind == JoinKind::kRight ? right : left;
    result.plan = restate(make_plan(std::move(join)), result);
    if (kind != JoinKind::kFull) return result;
    Project project{result.plan, pass_columns(result.plan->output)};
    for (size_t i = 0; i < columns_.size(); ++i) {
      const ExprPtr either =
          make_coalesce({make_column(left.bindings[i]), make_column(right.bindings[i])}, columns_[i].type);
      result.bindings[i] = project.columns.emplace_back(name_expr(columns_[i].name, either)).column;
    }
    return {make_plan(std::move(project)), result.bindings};
  }

  Bound bind_union(Union node) {
    for (PlanPtr& input : node.inputs) {
      const Bound bound = bind(input);
      Attributes columns = input->output;
      std::ranges::copy(bound.bindings, std::back_inserter(columns));
      input = with_output(without_null_bindings(bound), columns);
    }
    const Attributes bindings = fresh(columns_);
    std::ranges::copy(bindings, std::back_inserter(node.columns));
    return {make_plan(std::move(node)), bindings};
  }

  /// Numbers each binding's rows, in the order of the sort below if there is one.
  Bound bind_limit(const Limit& limit) {
    if (const auto* project = limit.input->as<Project>()) {
      return bind(
          make_plan(Project{make_plan(Limit{project->input, limit.count, limit.offset}), project->columns}));
    }
    const auto* sort = limit.input->as<Sort>();
    Bound bound = bind(sort != nullptr ? sort->input : limit.input);
    const NamedExpr number = name_expr("row_number", make_window_call("row_number", {}, settings_));
    bound.plan = restate(
        make_plan(Window{
            bound.plan, make_columns(bound.bindings), sort != nullptr ? sort->keys : SortKeys{}, {number}}),
        bound);
    const auto compare_number = [&](CompareOp op, int64_t rows) {
      return make_compare(
          op, make_column(number.column),
          make_literal(Value::of_int(static_cast<int32_t>(std::min<int64_t>(rows, INT32_MAX)))));
    };
    Exprs conditions{compare_number(CompareOp::kGreater, limit.offset)};
    if (limit.count) conditions.push_back(compare_number(CompareOp::kLessEqual, limit.offset + *limit.count));
    bound.plan = filtered(bound.plan, conditions);
    return bound;
  }

  PlanPtr outer_;
  Attributes columns_;  ///< The outer columns that are read.
  ColumnSet ids_;
  const SqlSettings& settings_;
};

/// Takes the terms that read `outer` out of the filters at the plan's top.
PlanPtr lift_filters(const PlanPtr& plan, const ColumnSet& outer, Exprs& lifted) {
  const auto reads_outer = [&](const ExprPtr& expr) {
    return !columns_among(free_columns(expr), outer).empty();
  };
  if (const auto* filter = plan->as<Filter>()) {
    const PlanPtr input = lift_filters(filter->input, outer, lifted);
    Exprs own;
    for (const ExprPtr& term : conjuncts(filter->condition))
      (reads_outer(term) ? lifted : own).push_back(term);
    return filtered(input, own);
  }
  const auto* project = plan->as<Project>();
  if (project == nullptr || std::ranges::any_of(project->columns, reads_outer, &NamedExpr::expr)) return plan;
  Project wider{lift_filters(project->input, outer, lifted), project->columns};
  pass_on(wider.columns, columns_among(free_columns(make_and(lifted)), ids_of(wider.input->output)));
  return make_plan(std::move(wider));
}
}  // namespace

bool is_correlated(const PlanPtr& inner, const Plan& outer) {
  return !columns_among(free_columns(inner), ids_of(outer.output)).empty();
}

Decorrelated decorrelate(const PlanPtr& inner, const PlanPtr& outer, const SqlSettings& settings) {
  Exprs lifted;
  Decorrelated result{lift_filters(inner, ids_of(outer->output), lifted), {}};
  if (is_correlated(result.plan, *outer)) {
    Unnester unnester(result.plan, outer, settings);
    result = unnester.finish(unnester.bind(result.plan));
  }
  std::ranges::move(lifted, std::back_inserter(result.conditions));
  return result;
}

Decorrelated decorrelate_total(const Aggregate& total, const PlanPtr& outer, const SqlSettings& settings,
                               Substitutions& values) {
  Unnester unnester(make_plan(total), outer, settings);
  return unnester.finish(unnester.bind_groups(total, values));
}
}  // namespace skiff
