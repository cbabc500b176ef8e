#include "plan/rewrite.h"

#include "functions/function.h"
#include "plan/expressions.h"
#include "plan/interruption.h"
#include "plan/node_ops.h"
#include "plan/python.h"

namespace skiff {
namespace {
/// Calls `visit` with each field of type `Pointer` that is not null.
template <class Pointer>
class ChildVisitor final : public FieldVisitor {
 public:
  explicit ChildVisitor(FunctionRef<void(const Pointer&)> visit) : visit_(visit) {}
  void on_plan(const PlanPtr& plan) override { offer(plan); }
  void on_expr(const ExprPtr& expr) override { offer(expr); }

 private:
  template <class Child>
  void offer(const Child& child) {
    if constexpr (std::is_same_v<Child, Pointer>) {
      if (child) visit_(child);
    }
  }
  FunctionRef<void(const Pointer&)> visit_;
};

template <class Pointer>
void for_each_child(const TreeNode& node, FunctionRef<void(const Pointer&)> visit) {
  InterruptibleWalks::step();
  ChildVisitor<Pointer> visitor(visit);
  node.ops().visit(node.fields(), visitor);
}

template <class Node, class Pointer>
std::shared_ptr<const Node> map_children(const std::shared_ptr<const Node>& node,
                                         FunctionRef<Pointer(const Pointer&)> rewrite) {
  std::vector<std::pair<size_t, Pointer>> changes;
  size_t position = 0;
  for_each_child<Pointer>(*node, [&](const Pointer& child) {
    if (Pointer rewritten = rewrite(child); rewritten != child)
      changes.emplace_back(position, std::move(rewritten));
    ++position;
  });
  if (changes.empty()) return node;
  position = 0;
  size_t next = 0;
  const auto replace = [&](const Pointer& child) {
    if (next < changes.size() && changes[next].first == position)
      const_cast<Pointer&>(child) = std::move(changes[next++].second);
    ++position;
  };
  ChildVisitor<Pointer> editor(replace);
  return std::static_pointer_cast<const Node>(node->ops().edit(*node, editor));
}

bool any_function(const ExprPtr& expr, bool ScalarFunction::* property, bool value) {
  return any_expr(expr, [&](const Expr& node) {
    const auto* call = node.as<Call>();
    return call != nullptr && (*call->function).*property == value;
  });
}
}  // namespace

void for_each_expr(const TreeNode& node, FunctionRef<void(const ExprPtr&)> visit) {
  for_each_child<ExprPtr>(node, visit);
}
void for_each_plan(const TreeNode& node, FunctionRef<void(const PlanPtr&)> visit) {
  for_each_child<PlanPtr>(node, visit);
}

bool any_expr(const ExprPtr& expr, FunctionRef<bool(const Expr&)> test) {
  if (!expr) return false;
  bool found = test(*expr);
  if (!found) for_each_expr(*expr, [&](const ExprPtr& child) { found = found || any_expr(child, test); });
  return found;
}

ExprPtr map_exprs(const ExprPtr& expr, ExprRewrite rewrite) { return map_children(expr, rewrite); }
PlanPtr map_exprs(const PlanPtr& plan, ExprRewrite rewrite) { return map_children(plan, rewrite); }
ExprPtr map_plans(const ExprPtr& expr, PlanRewrite rewrite) { return map_children(expr, rewrite); }
PlanPtr map_plans(const PlanPtr& plan, PlanRewrite rewrite) { return map_children(plan, rewrite); }

ExprPtr transform_up(const ExprPtr& expr, ExprRewrite rewrite) {
  return rewrite(map_exprs(expr, [&](const ExprPtr& child) { return transform_up(child, rewrite); }));
}

PlanPtr map_all_plans(const PlanPtr& plan, PlanRewrite rewrite) {
  return map_exprs(map_plans(plan, rewrite), [&](const ExprPtr& root) {
    return transform_up(root, [&](const ExprPtr& expr) { return map_plans(expr, rewrite); });
  });
}

PlanPtr transform_all(const PlanPtr& plan, PlanRewrite rewrite) {
  return rewrite(map_all_plans(plan, [&](const PlanPtr& input) { return transform_all(input, rewrite); }));
}

PlanPtr transform_up(const PlanPtr& plan, PlanRewrite rewrite) {
  return rewrite(map_plans(plan, [&](const PlanPtr& input) { return transform_up(input, rewrite); }));
}

bool is_deterministic(const ExprPtr& expr) {
  const auto varies = [](const Expr& node) {
    return node.is<PythonCall>() && !node.as<PythonCall>()->function.deterministic;
  };
  return !any_function(expr, &ScalarFunction::deterministic, false) && !any_expr(expr, varies);
}

bool can_raise(const ExprPtr& expr) {
  return any_function(expr, &ScalarFunction::can_raise, true) ||
         any_expr(expr, [](const Expr& node) { return node.is<Subquery>() || node.is<PythonCall>(); });
}
}  // namespace skiff
