#include "plan/node.h"

#include <atomic>

#include "functions/function.h"
#include "plan/node_ops.h"

namespace skiff {
ColumnId new_column_id() {
  static std::atomic<ColumnId> next{1};
  return next.fetch_add(1, std::memory_order_relaxed);
}

Attribute new_attribute(std::string name, Type type, bool nullable) {
  return {new_column_id(), std::move(name), std::move(type), nullable};
}

std::string_view TreeNode::kind() const { return ops_->name; }

void visit_field(const ScalarFunctionPtr& field, FieldVisitor& visitor) { visitor.on_function(field.get()); }
void visit_field(const AggregateFunctionPtr& field, FieldVisitor& visitor) {
  visitor.on_function(field.get());
}
void visit_field(const WindowFunctionPtr& field, FieldVisitor& visitor) { visitor.on_function(field.get()); }
}  // namespace skiff
