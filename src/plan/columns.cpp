#include "plan/expressions.h"
#include "plan/interruption.h"
#include "plan/node_ops.h"
#include "plan/plans.h"
#include "plan/rewrite.h"

// The part of rewrite.h that is about column ids.
namespace skiff {
namespace {
/// Finds the columns that a tree defines and those that it reads.
class ColumnCensus final : public FieldVisitor {
 public:
  void on_plan(const PlanPtr& plan) override {
    if (plan) plan->ops().visit(plan->fields(), *this);
  }
  void on_expr(const ExprPtr& expr) override {
    if (!expr) return;
    const auto* reference = expr->as<ColumnRef>();
    if (reference == nullptr) return expr->ops().visit(expr->fields(), *this);
    if (seen_.insert(reference->column.id).second) read_.push_back(&reference->column);
  }
  void on_attribute(const Attribute& attribute) override {
    if (defined_.insert(attribute.id).second) defined_in_order.push_back(attribute.id);
  }

  Attributes free() const {
    Attributes columns;
    for (const Attribute* column : read_) {
      if (!defined_.contains(column->id)) columns.push_back(*column);
    }
    return columns;
  }

  std::vector<ColumnId> defined_in_order;

 private:
  ColumnSet defined_;
  ColumnSet seen_;
  std::vector<const Attribute*> read_;
};

class Renumberer final : public FieldVisitor {
 public:
  enum class Names : uint8_t { kKeep, kDrop };
  Renumberer(const ColumnMap& renamed, Names names) : renamed_(renamed), names_(names) {}

  template <class Node>
  std::shared_ptr<const Node> copy(const Node& node) {
    InterruptibleWalks::step();
    return std::static_pointer_cast<const Node>(node.ops().edit(node, *this));
  }
  void on_plan(const PlanPtr& plan) override {
    if (plan) const_cast<PlanPtr&>(plan) = copy(*plan);
  }
  void on_expr(const ExprPtr& expr) override {
    if (expr && !expr->is<Literal>()) const_cast<ExprPtr&>(expr) = copy(*expr);
  }
  void on_attribute(const Attribute& attribute) override {
    auto& column = const_cast<Attribute&>(attribute);
    if (const auto found = renamed_.find(column.id); found != renamed_.end()) column.id = found->second;
    if (names_ == Names::kDrop) column.name.clear();
  }

 private:
  const ColumnMap& renamed_;
  Names names_;
};

std::vector<ColumnId> defined_columns(const PlanPtr& plan) {
  ColumnCensus census;
  census.on_plan(plan);
  return std::move(census.defined_in_order);
}
}  // namespace

ColumnSet ids_of(const Attributes& columns) {
  ColumnSet ids;
  ids.reserve(columns.size());
  for (const Attribute& column : columns) ids.insert(column.id);
  return ids;
}

Attributes free_columns(const ExprPtr& expr) {
  ColumnCensus census;
  census.on_expr(expr);
  return census.free();
}

Attributes free_columns(const PlanPtr& plan) {
  ColumnCensus census;
  census.on_plan(plan);
  return census.free();
}

bool reads_only(const ExprPtr& expr, const ColumnSet& columns) {
  return std::ranges::all_of(free_columns(expr),
                             [&](const Attribute& column) { return columns.contains(column.id); });
}

ExprPtr substitute(const ExprPtr& expr, const Substitutions& replacements) {
  if (!expr || replacements.empty()) return expr;
  return transform_up(expr, [&](const ExprPtr& node) {
    if (const auto* reference = node->as<ColumnRef>()) {
      const auto found = replacements.find(reference->column.id);
      return found == replacements.end() ? node : found->second;
    }
    return map_plans(node, [&](const PlanPtr& plan) { return substitute(plan, replacements); });
  });
}

PlanPtr substitute(const PlanPtr& plan, const Substitutions& replacements) {
  return transform_up(plan, [&](const PlanPtr& node) {
    return map_exprs(node, [&](const ExprPtr& expr) { return substitute(expr, replacements); });
  });
}

PlanPtr renumber(const PlanPtr& plan, ColumnMap& renamed) {
  for (const ColumnId id : defined_columns(plan)) renamed[id] = new_column_id();
  return Renumberer(renamed, Renumberer::Names::kKeep).copy(*plan);
}

PlanPtr canonical(const PlanPtr& plan) {
  ColumnMap renamed;
  ColumnId next = 0;
  for (const ColumnId id : defined_columns(plan)) renamed[id] = --next;
  return Renumberer(renamed, Renumberer::Names::kDrop).copy(*plan);
}
}  // namespace skiff
