#include <algorithm>

#include "optimizer/join_graph.h"
#include "plan/join_keys.h"

namespace skiff {
namespace {
/// Joins that may run in any order, with the projections between them that only pick or rename columns.
struct JoinRegion {
  std::vector<PlanPtr> relations;
  std::vector<JoinCondition> conditions;
  std::vector<Join> filters;  ///< Semi and anti joins, whose left input is still to be chosen.
  Substitutions renames;
  size_t joins = 0;
};

bool is_in_region(const Plan& plan) {
  if (const auto* project = plan.as<Project>()) {
    return std::ranges::all_of(project->columns,
                               [](const NamedExpr& named) { return named.expr->is<ColumnRef>(); }) &&
           is_in_region(*project->input);
  }
  const auto* join = plan.as<Join>();
  return join != nullptr && is_deterministic_node(plan) &&
         (join->kind == JoinKind::kInner || join->kind == JoinKind::kSemi || join->kind == JoinKind::kAnti);
}

class JoinOrderer {
 public:
  explicit JoinOrderer(Estimator& estimator) : estimator_(estimator) {}

  PlanPtr order(const PlanPtr& plan) {
    const auto order_input = [&](const PlanPtr& input) { return order(input); };
    if (!plan->is<Join>()) return map_plans(plan, order_input);
    if (!is_in_region(*plan)) return with_build_side(*map_plans(plan, order_input)->as<Join>());

    JoinRegion region;
    gather(plan, region, false);
    Project restored{join_region(region), {}};
    for (const Attribute& column : plan->output)
      restored.columns.push_back({column, substitute(make_column(column), region.renames)});
    return make_plan(std::move(restored));
  }

 private:
  void gather(const PlanPtr& plan, JoinRegion& region, bool guarded) {
    // A semi or anti join stays below a condition that can raise.
    if (region.joins + 1 >= kMaxJoinedRelations || !is_in_region(*plan) ||
        (guarded && plan->is<Join>() && is_existence(plan->as<Join>()->kind)))
      return region.relations.push_back(order(plan));
    if (const auto* project = plan->as<Project>()) {
      gather(project->input, region, guarded);
      for (const NamedExpr& named : project->columns)
        region.renames[named.column.id] = substitute(named.expr, region.renames);
      return;
    }
    Join join = *plan->as<Join>();
    ++region.joins;
    const size_t first_relation = region.relations.size();
    guarded = guarded || (join.kind == JoinKind::kInner && can_raise(join.condition));
    gather(join.left, region, guarded);
    if (join.kind == JoinKind::kInner) gather(join.right, region, guarded);
    join.condition = substitute(join.condition, region.renames);
    if (join.kind == JoinKind::kInner) {
      for (const ExprPtr& term : conjuncts(join.condition))
        region.conditions.push_back({term, first_relation, region.relations.size()});
      return;
    }
    join.membership = substitute(join.membership, region.renames);
    join.right = order(join.right);
    region.filters.push_back(std::move(join));
  }

  /// A semi or anti join runs where it sees fewer rows: on the one relation that it reads, or after all
  /// joins.
  PlanPtr join_region(JoinRegion& region) {
    PlanPtr result = cheapest_join_tree(region.relations, region.conditions, estimator_);
    if (region.filters.empty()) return result;
    const double joined_rows = estimator_.of(result).rows;
    std::erase_if(region.filters, [&](Join filter) {
      if (region.relations.size() > 1 && can_raise(make_and({filter.condition, filter.membership})))
        return false;
      for (PlanPtr& relation : region.relations) {
        ColumnSet columns = ids_of(relation->output);
        columns.merge(ids_of(filter.right->output));
        if (!reads_only(make_and({filter.condition, filter.membership}), columns) ||
            estimator_.of(relation).rows > joined_rows)
          continue;
        filter.left = relation;
        relation = with_build_side(std::move(filter));
        return true;
      }
      return false;
    });
    result = cheapest_join_tree(region.relations, region.conditions, estimator_);
    for (Join& filter : region.filters) {
      filter.left = result;
      result = with_build_side(std::move(filter));
    }
    return result;
  }

  PlanPtr with_build_side(Join join) {
    // The right side is the usual choice: it keeps the left rows' order and needs no pass over the build
    // rows.
    constexpr double kLeftHandicap = 2;
    constexpr double kTooFewToMatter = 1000;
    const double left = estimator_.of(join.left).rows;
    const double right = estimator_.of(join.right).rows;
    join.build = may_swap(join) && right > kTooFewToMatter && left * kLeftHandicap < right ? Side::kLeft
                                                                                           : Side::kRight;
    join.probe_rows = join.build == Side::kLeft ? right : left;
    return make_plan(std::move(join));
  }

  Estimator& estimator_;
};
}  // namespace

PlanPtr order_joins(const PlanPtr& plan, Estimator& estimator) { return JoinOrderer(estimator).order(plan); }
}  // namespace skiff
