#include <algorithm>
#include <charconv>

#include "analyzer/analysis.h"
#include "analyzer/operators.h"
#include "casts/coercion.h"
#include "plan/recursion.h"
#include "plan/rewrite.h"

// WITH and WITH RECURSIVE.
namespace skiff {
namespace {
int64_t limit_setting(const SqlSettings& settings, std::string_view key, int64_t limit) {
  const std::string text = settings.text(key);
  std::from_chars(text.data(), text.data() + text.size(), limit);
  return limit;
}

[[noreturn]] void throw_misplaced(std::string_view place) {
  throw_analysis("INVALID_RECURSIVE_REFERENCE.PLACE",
                 str_cat("A recursive table cannot read itself ", place, '.'));
}

bool is_set_operation(const Join& join) {
  const Exprs terms = conjuncts(join.condition);
  const auto* compare = terms.empty() ? nullptr : terms[0]->as<Compare>();
  return (join.kind == JoinKind::kSemi || join.kind == JoinKind::kAnti) && compare &&
         compare->op == CompareOp::kNullSafeEqual;
}

/// Whether the plan scans `previous`. Throws if it does so where one level's rows do not suffice.
bool reads_level(const Plan& plan, const Table* previous) {
  if (const auto* scan = plan.as<Scan>()) return scan->table.get() == previous;
  std::vector<bool> inputs;
  for_each_plan(plan, [&](const PlanPtr& input) { inputs.push_back(reads_level(*input, previous)); });
  bool reads = std::ranges::contains(inputs, true);
  if (reads && ((plan.is<Aggregate>() && !plan.as<Aggregate>()->aggregates.empty()) || plan.is<Window>() ||
                plan.is<Sort>()))
    throw_misplaced("under an aggregate, a window or a sort");
  if (const auto* join = plan.as<Join>();
      join && join->kind != JoinKind::kInner && !is_set_operation(*join)) {
    const bool left_ok = join->kind != JoinKind::kRight && join->kind != JoinKind::kFull;
    if ((inputs[0] && !left_ok) || (inputs[1] && join->kind != JoinKind::kRight))
      throw_misplaced("on the optional side of a join");
  }
  for_each_expr(plan, [&](const ExprPtr& root) {
    any_expr(root, [&](const Expr& expr) {
      for_each_plan(expr, [&](const PlanPtr& inner) { reads = reads_level(*inner, previous) || reads; });
      return false;
    });
  });
  return reads;
}

/// Whether an unresolved plan names the table, other than where an inner one hides it.
bool mentions(const TreeNode& node, const std::string& name, const SqlSettings& settings) {
  if (const auto* relation = node.as<UnresolvedRelation>())
    return relation->parts.size() == 1 && same_name(relation->parts[0], name, settings);
  if (const auto* with = node.as<UnresolvedWith>()) {
    for (const CommonTable& table : with->tables) {
      const bool hides = same_name(table.name, name, settings);
      if (!(hides && with->recursive) && mentions(*table.plan, name, settings)) return true;
      if (hides) return false;
    }
    return mentions(*with->body, name, settings);
  }
  bool found = false;
  const auto visit = [&](const auto& child) { found = found || mentions(*child, name, settings); };
  for_each_plan(node, visit);
  for_each_expr(node, visit);
  return found;
}

/// Takes a recursive table's query apart. An inner WITH goes around both parts, and so may serve either.
class RecursionBuilder {
 public:
  RecursionBuilder(const CommonTable& table, Analysis& analysis) : table_(table), analysis_(analysis) {
    PlanPtr query = table.plan;
    if ((renaming_ = query->as<UnresolvedRename>())) query = renaming_->input;
    if ((with_ = query->as<UnresolvedWith>())) query = with_->body;
    const auto* both = query->as<UnresolvedSetOperation>();
    if (!both || both->kind != UnresolvedSetOperation::Kind::kUnion) throw_no_anchor();
    UnresolvedSetOperation first = *both;
    step_ = first.inputs.back();
    first.inputs.pop_back();
    anchor_ = first.inputs.size() == 1 ? first.inputs[0] : make_plan(std::move(first));
    if (with_) {
      anchor_ = within(anchor_, true);
      step_ = within(step_, false);
    }
    if (mentions(*anchor_, table.name, analysis.settings)) throw_no_anchor();
    if (!both->all)
      throw_analysis("UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE", "A recursive table needs UNION ALL, not UNION.");
  }

  Relation build() {
    const SqlSettings& settings = analysis_.settings;
    Relation anchor = resolve(anchor_, analysis_);
    if (renaming_) anchor = rename(anchor, *renaming_);
    Recursion node{.anchor = anchor.trimmed()};
    Schema schema = schema_of(*node.anchor);
    for (Field& field : schema) {
      field = {field.name, field.type.as_nullable()};
      node.columns.push_back(new_attribute(field.name, field.type));
    }
    node.previous = make_previous_level(std::move(schema));
    analysis_.tables.emplace_back(table_.name, make_relation(make_scan(node.previous)));
    node.step = conformed(resolve(step_, analysis_), node.columns);
    analysis_.tables.pop_back();
    reads_level(*node.step, node.previous.get());
    node.max_levels =
        table_.max_levels.value_or(limit_setting(settings, "spark.sql.cteRecursionLevelLimit", 100));
    node.max_rows = limit_setting(settings, "spark.sql.cteRecursionRowLimit", 1'000'000);
    return make_relation(make_plan(std::move(node)));
  }

 private:
  [[noreturn]] void throw_no_anchor() const {
    throw_analysis("INVALID_RECURSIVE_CTE",
                   str_cat("The recursive table `", table_.name,
                           "` must be a query that does not read it, UNION ALL, and one that does."));
  }

  /// The anchor is given only the tables that do not read the recursive one, unless it needs them.
  PlanPtr within(const PlanPtr& body, bool anchor) const {
    UnresolvedWith with = *with_;
    with.body = body;
    std::erase_if(with.tables, [&](const CommonTable& inner) {
      return anchor && mentions(*inner.plan, table_.name, analysis_.settings) &&
             !mentions(*body, inner.name, analysis_.settings);
    });
    return make_plan(std::move(with));
  }

  PlanPtr conformed(const Relation& step, const Attributes& columns) const {
    if (step.columns().size() != columns.size()) {
      throw_analysis("NUM_COLUMNS_MISMATCH", str_cat("The first part has ", columns.size(),
                                                     " columns and the second ", step.columns().size(), '.'));
    }
    NamedExprs cast;
    for (size_t i = 0; i < columns.size(); ++i) {
      const ExprPtr& given = step.columns()[i].reference;
      const auto wider = common_type_of_step(columns[i].type, given->type);
      if (!wider || !wider->same_shape(columns[i].type)) {
        throw_analysis("CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE",
                       str_cat("The column `", columns[i].name, "` starts as ", columns[i].type.sql(),
                               ", which cannot hold the next level's ", given->type.sql(), '.'));
      }
      cast.push_back(name_expr(columns[i].name, coerce(given, columns[i].type, analysis_.settings)));
    }
    return make_plan(Project{step.plan, std::move(cast)});
  }

  std::optional<Type> common_type_of_step(const Type& anchor, const Type& step) const {
    return anchor.same_shape(step) ? anchor : common_type(anchor, step, analysis_.settings.ansi);
  }

  const CommonTable& table_;
  Analysis& analysis_;
  const UnresolvedRename* renaming_ = nullptr;
  const UnresolvedWith* with_ = nullptr;
  PlanPtr anchor_;
  PlanPtr step_;
};

/// A common table under ids that no other use has. The first use takes the definition's own, or a chain of
/// tables would be copied once for each. A column that it selects twice is still one column to a name.
Relation reuse_table(const Relation& table, const Analysis& analysis) {
  const bool first_use = analysis.used_tables.insert(table.plan.get()).second;
  const Relation copy = first_use ? make_relation(table.plan) : reuse(table.plan);
  Scope scope{copy.columns()};
  ColumnMap identities;
  for (size_t i = 0; i < scope.columns.size(); ++i)
    scope.columns[i].identity =
        identities.emplace(table.columns()[i].identity, new_column_id()).first->second;
  return make_relation(copy.plan, std::move(scope));
}
}  // namespace

std::optional<Relation> find_common_table(const std::string& name, const Analysis& analysis) {
  for (size_t i = analysis.tables.size(); i-- > 0;) {
    if (same_name(analysis.tables[i].first, name, analysis.settings))
      return reuse_table(analysis.tables[i].second, analysis);
  }
  return std::nullopt;
}

Relation resolve(const UnresolvedWith& node, Analysis& analysis) {
  const SqlSettings& settings = analysis.settings;
  const std::string policy = settings.text("spark.sql.legacy.ctePrecedencePolicy", "corrected");
  if (policy != "corrected" && node.recursive)
    throw_analysis("RECURSIVE_CTE_IN_LEGACY_MODE", "WITH RECURSIVE needs the CORRECTED precedence policy.");
  // By the legacy policy, the definitions of a WITH inside a definition or a subquery do not see the
  // enclosing tables, and its body sees them first.
  const bool nested = analysis.open_definitions > 0 || !analysis.outer.empty();
  const bool yields = policy == "legacy" && nested;
  const auto enclosing = yields ? std::exchange(analysis.tables, {}) : analysis.tables;
  ++analysis.open_definitions;
  for (const CommonTable& table : node.tables) {
    const auto is_twin = [&](const auto& outer) { return same_name(outer.first, table.name, settings); };
    if (policy == "exception" && nested && std::ranges::any_of(enclosing, is_twin))
      throw_analysis("AMBIGUOUS_ALIAS_IN_NESTED_CTE",
                     str_cat("An enclosing WITH also defines `", table.name, "`."));
    const bool recursive = node.recursive && mentions(*table.plan, table.name, settings);
    const Relation relation =
        recursive ? RecursionBuilder(table, analysis).build() : resolve(table.plan, analysis);
    analysis.tables.emplace_back(table.name, Relation{relation.trimmed(), relation.scope});
  }
  --analysis.open_definitions;
  if (yields) analysis.tables.append_range(enclosing);
  Relation body = resolve(node.body, analysis);
  analysis.tables = enclosing;
  return body;
}

PlanPtr without_recursion_row_limits(const PlanPtr& plan) {
  return transform_up(plan, [](const PlanPtr& node) {
    if (!node->is<Recursion>()) return node;
    Recursion unlimited = *node->as<Recursion>();
    unlimited.max_rows = -1;
    return make_plan(std::move(unlimited));
  });
}
}  // namespace skiff
