#include "functions/function.h"
#include "plan/expressions.h"
#include "plan/node_ops.h"
#include "plan/rewrite.h"
#include "plan/table.h"
#include "plan/unresolved_expressions.h"

namespace skiff {
namespace {
/// A node's fields as one list, so that two nodes can be compared item by item.
class FieldList final : public FieldVisitor {
 public:
  enum class Kind : uint8_t { kNumber, kPlan, kExpr, kText, kType, kValue, kFunction, kTable };
  struct Item {
    Kind kind;
    int64_t number = 0;
    const void* object = nullptr;
  };

  explicit FieldList(const TreeNode& node) { node.ops().visit(node.fields(), *this); }
  void on_plan(const PlanPtr& plan) override { add(Kind::kPlan, plan.get()); }
  void on_expr(const ExprPtr& expr) override { add(Kind::kExpr, expr.get()); }
  void on_attribute(const Attribute& attribute) override { on_integer(attribute.id); }
  void on_integer(int64_t number) override { items.push_back({Kind::kNumber, number}); }
  void on_real(double number) override { on_integer(std::bit_cast<int64_t>(number)); }
  void on_text(const std::string& text) override { add(Kind::kText, &text); }
  void on_type(const Type& type) override { add(Kind::kType, &type); }
  void on_value(const Value& value) override { add(Kind::kValue, &value); }
  void on_function(const Signature* function) override { add(Kind::kFunction, function); }
  void on_table(const Table& table) override { add(Kind::kTable, &table); }
  void on_open(size_t size) override { on_integer(static_cast<int64_t>(size)); }

  std::vector<Item> items;

 private:
  void add(Kind kind, const void* object) { items.push_back({kind, 0, object}); }
};

template <class T>
const T& object_of(const FieldList::Item& item) {
  return *static_cast<const T*>(item.object);
}

bool equal_items(const FieldList::Item& left, const FieldList::Item& right) {
  using enum FieldList::Kind;
  if (left.kind != right.kind || left.number != right.number) return false;
  if (left.object == right.object) return true;
  if (left.object == nullptr || right.object == nullptr) return false;
  switch (left.kind) {
    case kPlan:
      return equal(object_of<Plan>(left), object_of<Plan>(right));
    case kExpr:
      return object_of<Expr>(left).type == object_of<Expr>(right).type &&
             equal(object_of<Expr>(left), object_of<Expr>(right));
    case kText:
      return object_of<std::string>(left) == object_of<std::string>(right);
    case kType:
      return object_of<Type>(left) == object_of<Type>(right);
    case kValue:
      return object_of<Value>(left) == object_of<Value>(right);
    case kTable:
      return object_of<Table>(left).same_as(object_of<Table>(right));
    default:
      const auto& first = object_of<Signature>(left);
      const auto& second = object_of<Signature>(right);
      return first.name == second.name && first.variant == second.variant && first.type == second.type;
  }
}

size_t hash_item(const FieldList::Item& item) {
  using enum FieldList::Kind;
  if (item.object == nullptr) return static_cast<size_t>(item.number);
  switch (item.kind) {
    case kPlan:
      return hash_of(object_of<Plan>(item));
    case kExpr:
      return hash_of(object_of<Expr>(item));
    case kText:
      return std::hash<std::string>{}(object_of<std::string>(item));
    case kValue:
      return object_of<Value>(item).hash();
    case kFunction:
      return std::hash<std::string>{}(object_of<Signature>(item).name);
    case kTable:
      return object_of<Table>(item).schema().size();
    default:
      return 0;
  }
}
}  // namespace

bool equal(const TreeNode& left, const TreeNode& right) {
  if (&left == &right) return true;
  if (&left.ops() != &right.ops()) return false;
  // Long lists of columns are searched often.
  if (const auto* column = left.as<ColumnRef>()) return column->column.id == right.as<ColumnRef>()->column.id;
  if (const auto* name = left.as<UnresolvedName>())
    return name->fields() == right.as<UnresolvedName>()->fields();
  return std::ranges::equal(FieldList(left).items, FieldList(right).items, equal_items);
}

bool equal(const ExprPtr& left, const ExprPtr& right) {
  return left == right || (left && right && left->type == right->type && equal(*left, *right));
}

size_t hash_of(const TreeNode& node) {
  size_t hash = std::hash<std::string_view>{}(node.kind());
  const FieldList fields(node);
  for (const auto& item : fields.items)
    hash = (std::rotl(hash, 23) ^ hash_item(item)) * 0x9e3779b97f4a7c15ULL;
  return hash;
}
}  // namespace skiff
