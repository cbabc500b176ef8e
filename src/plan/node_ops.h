#pragma once
#include <algorithm>
#include <bit>
#include <type_traits>

#include "errors/str_cat.h"
#include "plan/node.h"
#include "types/value.h"

// Derives each kind's operations from its SKIFF_FIELDS. Costly to compile: only for the files that
// instantiate kinds and for the generic walks.
namespace skiff {
struct Signature;
struct ScalarFunction;
struct AggregateFunction;
struct WindowFunction;
class Table;

/// Receives a node's fields in order, with lists, options and nested structs opened.
class FieldVisitor {
 public:
  virtual ~FieldVisitor() = default;
  virtual void on_plan(const PlanPtr& /*plan*/) {}
  virtual void on_expr(const ExprPtr& /*expr*/) {}
  virtual void on_attribute(const Attribute& /*attribute*/) {}
  virtual void on_integer(int64_t /*number*/) {}
  virtual void on_real(double /*number*/) {}
  virtual void on_text(const std::string& /*text*/) {}
  virtual void on_type(const Type& /*type*/) {}
  virtual void on_value(const Value& /*value*/) {}
  virtual void on_function(const Signature* /*function*/) {}
  virtual void on_table(const Table& /*table*/) {}
  /// Around a list, an option or a struct, of `size` items.
  virtual void on_open(size_t /*size*/) {}
  virtual void on_close() {}
};

struct NodeOps {
  std::string_view name;
  void (*visit)(const void* fields, FieldVisitor& visitor);
  /// A copy of `node` that `editor` has visited, and may have changed, before anyone else sees it.
  std::shared_ptr<const TreeNode> (*edit)(const TreeNode& node, FieldVisitor& editor);
};

inline void visit_field(const PlanPtr& field, FieldVisitor& visitor) { visitor.on_plan(field); }
inline void visit_field(const ExprPtr& field, FieldVisitor& visitor) { visitor.on_expr(field); }
inline void visit_field(const Attribute& field, FieldVisitor& visitor) { visitor.on_attribute(field); }
inline void visit_field(const std::string& field, FieldVisitor& visitor) { visitor.on_text(field); }
inline void visit_field(const Type& field, FieldVisitor& visitor) { visitor.on_type(field); }
inline void visit_field(const Value& field, FieldVisitor& visitor) { visitor.on_value(field); }
inline void visit_field(const std::shared_ptr<const Table>& field, FieldVisitor& visitor) {
  visitor.on_table(*field);
}
void visit_field(const std::shared_ptr<const ScalarFunction>& field, FieldVisitor& visitor);
void visit_field(const std::shared_ptr<const AggregateFunction>& field, FieldVisitor& visitor);
void visit_field(const std::shared_ptr<const WindowFunction>& field, FieldVisitor& visitor);

template <class T>
void visit_field(const T& field, FieldVisitor& visitor) {
  if constexpr (std::is_floating_point_v<T>) {
    visitor.on_real(field);
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    visitor.on_integer(static_cast<int64_t>(field));
  } else {
    if constexpr (requires { field.fields(); }) {
      visitor.on_open(std::tuple_size_v<decltype(field.fields())>);
      std::apply([&](const auto&... items) { (visit_field(items, visitor), ...); }, field.fields());
    } else if constexpr (requires { field.has_value(); }) {
      visitor.on_open(field.has_value() ? 1 : 0);
      if (field.has_value()) visit_field(*field, visitor);
    } else {
      visitor.on_open(field.size());
      for (const auto& item : field) visit_field(item, visitor);
    }
    visitor.on_close();
  }
}

/// A plan or expression together with its fields, in one allocation.
template <class Base, class Node>
struct NodeHolder final : Base {
  explicit NodeHolder(Node fields) : node(std::move(fields)) {
    this->ops_ = &NodeKind<Node>::kOps;
    this->fields_ = &node;
  }
  void derive_output() {
    if constexpr (requires { node.output(); }) this->output = node.output();
  }
  static void visit(const void* fields, FieldVisitor& visitor) {
    visit_field(*static_cast<const Node*>(fields), visitor);
  }
  static std::shared_ptr<const TreeNode> edit(const TreeNode& original, FieldVisitor& editor) {
    const auto& source = static_cast<const NodeHolder&>(original);
    auto copy = std::make_shared<NodeHolder>(source.node);
    copy->origin = source.origin;
    if constexpr (std::is_same_v<Base, Expr>) {
      copy->type = source.type;
      copy->nullable = source.nullable;
    } else {
      copy->plan_id = source.plan_id;
    }
    visit(&copy->node, editor);
    copy->derive_output();
    return copy;
  }

  Node node;
};

template <class Node>
ExprPtr make_expr(Node node, Type type, bool nullable, OriginPtr origin) {
  auto expr = std::make_shared<NodeHolder<Expr, Node>>(std::move(node));
  expr->type = std::move(type);
  expr->nullable = nullable;
  expr->origin = std::move(origin);
  return expr;
}

template <class Node>
PlanPtr make_plan(Node node, OriginPtr origin, std::optional<int64_t> plan_id) {
  auto plan = std::make_shared<NodeHolder<Plan, Node>>(std::move(node));
  plan->derive_output();
  plan->origin = std::move(origin);
  plan->plan_id = plan_id;
  return plan;
}
}  // namespace skiff

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define SKIFF_NODE_KIND(Base, Node)                                            \
  template <>                                                                  \
  const NodeOps NodeKind<Node>::kOps = {#Node, &NodeHolder<Base, Node>::visit, \
                                        &NodeHolder<Base, Node>::edit};
/// Makes a struct a kind of expression or plan. Use it once, inside the namespace, before the file's other
/// code.
#define SKIFF_EXPR(Node)      \
  SKIFF_NODE_KIND(Expr, Node) \
  template ExprPtr make_expr(Node, Type, bool, OriginPtr)
#define SKIFF_PLAN(Node)      \
  SKIFF_NODE_KIND(Plan, Node) \
  template PlanPtr make_plan(Node, OriginPtr, std::optional<int64_t>)
// NOLINTEND(bugprone-macro-parentheses)
