#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "errors/origin.h"
#include "types/type.h"

/// Lists a struct's fields once. Equality, hashing, printing and rewriting derive from the list (node_ops.h).
#define SKIFF_FIELDS(...) \
  auto fields() const { return std::tie(__VA_ARGS__); }

namespace skiff {
class Plan;
class Expr;
using PlanPtr = std::shared_ptr<const Plan>;
using ExprPtr = std::shared_ptr<const Expr>;
using Exprs = std::vector<ExprPtr>;

/// Names one column of one plan node, uniquely in the process.
using ColumnId = int64_t;
ColumnId new_column_id();

/// A column that a plan produces. The engine never relies on `nullable`; it is for the schema and for rules.
struct Attribute {
  ColumnId id = 0;
  std::string name;
  Type type;
  bool nullable = true;
  std::string metadata{};
};
using Attributes = std::vector<Attribute>;

/// A column with a new id.
Attribute new_attribute(std::string name, Type type, bool nullable = true);

/// What can be done with any node of one kind, whose address also identifies the kind.
struct NodeOps;
/// Defined in node_ops.h, and instantiated for each kind by SKIFF_PLAN or SKIFF_EXPR in a .cpp file.
template <class Node>
struct NodeKind {
  static const NodeOps kOps;
};

/// What plans and expressions share: an immutable struct of some kind, with SKIFF_FIELDS.
class TreeNode {
 public:
  /// The node's fields if it is of this kind, else null.
  template <class Node>
  const Node* as() const {
    return is<Node>() ? static_cast<const Node*>(fields_) : nullptr;
  }
  template <class Node>
  bool is() const {
    return ops_ == &NodeKind<Node>::kOps;
  }
  /// The struct's name.
  std::string_view kind() const;
  const NodeOps& ops() const { return *ops_; }
  const void* fields() const { return fields_; }

  OriginPtr origin;  ///< Survives rewrites; ignored by equality.

 protected:
  const NodeOps* ops_ = nullptr;
  const void* fields_ = nullptr;
};

class Expr : public TreeNode {
 public:
  Type type;  ///< Meaningless until resolved.
  bool nullable = true;
};

class Plan : public TreeNode {
 public:
  Attributes output;               ///< What the node's `output()` gives; empty if it is unresolved.
  std::optional<int64_t> plan_id;  ///< The client's name for an unresolved DataFrame.
};

template <class Node>
ExprPtr make_expr(Node node, Type type = {}, bool nullable = true, OriginPtr origin = nullptr);
template <class Node>
PlanPtr make_plan(Node node, OriginPtr origin = nullptr, std::optional<int64_t> plan_id = std::nullopt);
}  // namespace skiff
