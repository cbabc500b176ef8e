#include "optimizer/join_graph.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace skiff {
namespace {
using RelationSet = uint64_t;

constexpr size_t kMostRelationsForExactSearch = 10;
// What a row costs, against one that a join gives. Join filters spare most of the probe rows that have no
// match.
constexpr double kBuildRowCost = 2;
constexpr double kFixedColumnCost = 0.25;
constexpr double kVariableColumnCost = 2;
constexpr double kProbeRowCost = 0.2;

RelationSet only(size_t relation) { return RelationSet{1} << relation; }
bool is_subset(RelationSet part, RelationSet whole) { return (part & ~whole) == 0; }

/// Expressions that the conditions make all equal, each of one relation.
struct EqualValues {
  struct Member {
    ExprPtr expr;
    RelationSet relation;
    double distinct;
  };
  std::vector<Member> members;  ///< Those with the fewest values first.
  RelationSet relations = 0;

  const Member& within(RelationSet set) const {
    return *std::ranges::find_if(members,
                                 [set](const Member& member) { return is_subset(member.relation, set); });
  }
};

struct OtherCondition {
  ExprPtr expr;
  RelationSet relations;
  double share;
  std::pair<RelationSet, RelationSet> equated{};  ///< What each side reads, if it is an equality.
};

/// The best way found to join a set of relations.
struct Candidate {
  RelationSet probe = 0;
  RelationSet build = 0;
  double rows = 0;
  double cost = 0;  ///< Without that of its own output.
  double largest_table_rows = 0;
  double columns_cost = 0;  ///< Of holding one row.

  double build_cost() const { return rows * (kBuildRowCost + columns_cost); }
};

class JoinGraph {
 public:
  JoinGraph(const std::vector<PlanPtr>& relations, const std::vector<JoinCondition>& conditions,
            Estimator& estimator)
      : relations_(relations) {
    Estimate all;
    for (size_t i = 0; i < relations.size(); ++i) {
      const Estimate& estimate = estimator.of(relations[i]);
      best_[only(i)] = {0, 0, estimate.rows, 0, estimate.largest_table_rows};
      estimates_.push_back(&estimate);
      all.columns.insert(estimate.columns.begin(), estimate.columns.end());
      all.rows = std::max(all.rows, estimate.rows);
      for (const Attribute& column : relations[i]->output) {
        owners_[column.id] = i;
        best_[only(i)].columns_cost +=
            column.type.physical() < Physical::kString ? kFixedColumnCost : kVariableColumnCost;
      }
    }
    for (const auto& [expr, first, end] : conditions) {
      const RelationSet read = relations_of(expr);
      RelationSet needed = read;
      for (size_t i = can_raise(expr) ? first : end; i < end; ++i) needed |= only(i);
      if (needed != read || !add_equality(expr))
        others_.push_back({expr, needed, selectivity(expr, all), sides_of_equality(expr)});
    }
    for (EqualValues& values : equalities_) settle(values);
  }

  PlanPtr cheapest() {
    const RelationSet all = ~RelationSet{0} >> (64 - relations_.size());
    if (relations_.size() <= kMostRelationsForExactSearch) search_subsets(all);
    if (!best_.contains(all)) merge_greedily();
    return plan_of(all);
  }

 private:
  RelationSet relations_of(const ExprPtr& expr) const {
    RelationSet set = 0;
    for (const Attribute& column : free_columns(expr)) set |= only(owners_.at(column.id));
    return set;
  }

  std::pair<RelationSet, RelationSet> sides_of_equality(const ExprPtr& condition) const {
    const auto* compare = condition->as<Compare>();
    if (compare == nullptr || (compare->op != CompareOp::kEqual && compare->op != CompareOp::kNullSafeEqual))
      return {};
    return {relations_of(compare->left), relations_of(compare->right)};
  }

  bool add_equality(const ExprPtr& condition) {
    const auto* compare = condition->as<Compare>();
    if (compare == nullptr || compare->op != CompareOp::kEqual) return false;
    const auto [left, right] = sides_of_equality(condition);
    if (!std::has_single_bit(left) || !std::has_single_bit(right) || left == right) return false;
    EqualValues merged;
    for (const auto& [expr, relation] : {std::pair(compare->left, left), std::pair(compare->right, right)}) {
      const auto holds_it = [&](const EqualValues& values) {
        return std::ranges::any_of(values.members,
                                   [&](const auto& member) { return equal(member.expr, expr); });
      };
      if (const auto earlier = std::ranges::find_if(equalities_, holds_it); earlier != equalities_.end()) {
        std::ranges::move(earlier->members, std::back_inserter(merged.members));
        equalities_.erase(earlier);
      } else if (!holds_it(merged)) {
        merged.members.push_back({expr, relation, 0});
      }
    }
    equalities_.push_back(std::move(merged));
    return true;
  }

  /// Joins use one member for each relation, so a relation with two must compare them itself.
  void settle(EqualValues& values) {
    double key_rows = std::numeric_limits<double>::infinity();
    for (auto& member : values.members) {
      const ColumnEstimate column =
          estimates_[static_cast<size_t>(std::countr_zero(member.relation))]->of(member.expr);
      member.distinct = column.distinct;
      key_rows = std::min(key_rows, column.key_rows);
    }
    std::ranges::stable_sort(values.members, {}, &EqualValues::Member::distinct);
    for (auto& member : values.members) {
      member.distinct = std::min(member.distinct, key_rows);
      if (is_subset(member.relation, values.relations)) {
        others_.push_back({make_compare(CompareOp::kEqual, values.within(member.relation).expr, member.expr),
                           member.relation, 1});
      }
      values.relations |= member.relation;
    }
  }

  static bool crosses(RelationSet relations, RelationSet left, RelationSet right) {
    return (relations & left) != 0 && (relations & right) != 0;
  }
  static bool applies(const OtherCondition& other, RelationSet left, RelationSet right) {
    return is_subset(other.relations, left | right) && crosses(other.relations, left, right);
  }

  /// Nothing if no condition links the two, unless `cross` allows that.
  std::optional<Candidate> join(RelationSet left, RelationSet right, bool cross) {
    if (best_.at(left).build_cost() < best_.at(right).build_cost()) std::swap(left, right);
    const Candidate& probe = best_.at(left);
    const Candidate& build = best_.at(right);
    distinct_.clear();
    for (const EqualValues& values : equalities_) {
      if (!crosses(values.relations, left, right)) continue;
      // Earlier joins may have left a side fewer rows than values. Of the values that only it has, assume
      // that those went first.
      const double probe_values = values.within(left).distinct;
      const double build_values = values.within(right).distinct;
      const double common = std::min(probe_values, build_values);
      distinct_.emplace_back(std::clamp(probe.rows, common, probe_values),
                             std::clamp(build.rows, common, build_values));
    }
    double pairs = probe.rows * build.rows *
                   key_selectivity(distinct_, probe.largest_table_rows, build.largest_table_rows);
    double rows = pairs;
    bool linked = !distinct_.empty();
    for (const OtherCondition& other : others_) {
      if (!applies(other, left, right)) continue;
      rows *= other.share;
      const auto [first, second] = other.equated;
      const bool is_key = (is_subset(first, left) && is_subset(second, right)) ||
                          (is_subset(first, right) && is_subset(second, left));
      if (is_key && first != 0 && second != 0) pairs *= other.share;
      linked = true;
    }
    if (!linked && !cross) return std::nullopt;
    const auto cost_of = [](const Candidate& side) { return side.cost + (side.probe == 0 ? 0 : side.rows); };
    const double cost =
        cost_of(probe) + cost_of(build) + (probe.rows * kProbeRowCost) + build.build_cost() + (pairs - rows);
    return Candidate{left,
                     right,
                     std::clamp(rows, 1.0, 1e30),
                     cost,
                     std::max(probe.largest_table_rows, build.largest_table_rows),
                     probe.columns_cost + build.columns_cost};
  }

  void search_subsets(RelationSet all) {
    for (RelationSet set = 1; set <= all; ++set) {
      const RelationSet first = set & -set;
      std::optional<Candidate> best;
      double rows = 0;
      for (RelationSet left = (set - 1) & set; left != 0; left = (left - 1) & set) {
        if ((left & first) == 0 || !best_.contains(left) || !best_.contains(set ^ left)) continue;
        const std::optional<Candidate> candidate = join(left, set ^ left, false);
        if (!candidate) continue;
        // Taking the largest estimate keeps the search from favouring the order that errs most on the low
        // side.
        rows = std::max(rows, candidate->rows);
        if (!best || candidate->cost < best->cost) best = candidate;
      }
      if (best) (best_[set] = *best).rows = rows;
    }
  }

  void merge_greedily() {
    std::vector<RelationSet> parts;
    for (size_t i = 0; i < relations_.size(); ++i) parts.push_back(only(i));
    for (bool cross = false; parts.size() > 1;) {
      std::optional<Candidate> best;
      for (size_t i = 0; i < parts.size(); ++i) {
        for (size_t j = i + 1; j < parts.size(); ++j) {
          const std::optional<Candidate> candidate = join(parts[i], parts[j], cross);
          if (candidate && (!best || candidate->rows < best->rows)) best = candidate;
        }
      }
      cross = !best;
      if (!best) continue;
      std::erase(parts, best->build);
      std::ranges::replace(parts, best->probe, best->probe | best->build);
      best_.try_emplace(best->probe | best->build, *best);
    }
  }

  PlanPtr plan_of(RelationSet set) const {
    Exprs terms;
    if (std::has_single_bit(set)) {
      for (const OtherCondition& other : others_) {
        if (other.relations == set || (other.relations == 0 && set == 1)) terms.push_back(other.expr);
      }
      return filtered(relations_[static_cast<size_t>(std::countr_zero(set))], terms);
    }
    const Candidate& best = best_.at(set);
    for (const EqualValues& values : equalities_) {
      if (crosses(values.relations, best.probe, best.build)) {
        terms.push_back(
            make_compare(CompareOp::kEqual, values.within(best.probe).expr, values.within(best.build).expr));
      }
    }
    for (const OtherCondition& other : others_) {
      if (applies(other, best.probe, best.build)) terms.push_back(other.expr);
    }
    Join join{plan_of(best.probe), plan_of(best.build), JoinKind::kInner,
              terms.empty() ? nullptr : make_and(terms)};
    join.probe_rows = best_.at(best.probe).rows;
    return make_plan(std::move(join));
  }

  const std::vector<PlanPtr>& relations_;
  std::vector<const Estimate*> estimates_;
  std::unordered_map<ColumnId, size_t> owners_;
  std::vector<EqualValues> equalities_;
  std::vector<OtherCondition> others_;
  std::unordered_map<RelationSet, Candidate> best_;
  std::vector<std::pair<double, double>> distinct_;
};
}  // namespace

PlanPtr cheapest_join_tree(const std::vector<PlanPtr>& relations,
                           const std::vector<JoinCondition>& conditions, Estimator& estimator) {
  return JoinGraph(relations, conditions, estimator).cheapest();
}
}  // namespace skiff
