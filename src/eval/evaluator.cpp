#include "eval/evaluator.h"

#include <algorithm>

#include "errors/spark_error.h"
#include "eval/call_node.h"
#include "eval/conditional_nodes.h"
#include "eval/predicates.h"
#include "plan/expressions.h"
#include "plan/rewrite.h"
#include "vector/builder.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
template <class Compute>
std::unique_ptr<EvalNode> make_node(Compute compute) {
  struct Node final : EvalNode {
    explicit Node(Compute&& function) : run(std::move(function)) {}
    VectorPtr compute(Frame& frame) override { return run(frame); }
    Compute run;
  };
  return std::make_unique<Node>(std::move(compute));
}

std::unique_ptr<EvalNode> make_in_node(EvalNode* value, const Exprs& list) {
  std::vector<Value> items;
  for (const ExprPtr& item : list) items.push_back(item->as<Literal>()->value);
  const bool has_null = std::erase_if(items, [](const Value& item) { return item.is_null(); }) > 0;
  std::ranges::sort(items,
                    [](const Value& left, const Value& right) { return compare_values(left, right) < 0; });
  return make_node([value, has_null, sorted = vector_of(value->type, items)](Frame& frame) -> VectorPtr {
    auto found = find_in_sorted(frame.get(*value), sorted);
    if (!has_null) return found;
    const Buffer known = true_flags(*found);
    auto result = boolean_vector(known, found->size);
    for (RowIndex row = 0; row < found->size; ++row) {
      if (known.as()[row] == 0) result->set_null(row);
    }
    return result;
  });
}

/// Turns expressions into nodes, one for all equal expressions.
class Compiler {
 public:
  Compiler(const Attributes& input, std::vector<std::unique_ptr<EvalNode>>& nodes) : nodes_(nodes) {
    for (size_t i = 0; i < input.size(); ++i) positions_.emplace(input[i].id, i);
  }

  EvalNode* compile(const ExprPtr& expr) {
    if (const auto seen = by_address_.find(expr); seen != by_address_.end()) return reuse(seen->second);
    if (const auto* reference = expr->as<ColumnRef>()) {
      if (const auto parameter = parameters_.find(reference->column.id); parameter != parameters_.end())
        return parameter->second;
    }
    if (const auto* lambda = expr->as<Lambda>()) return compile_lambda(*lambda);
    if (const auto* in = expr->as<InList>(); in != nullptr && !is_searchable(*in)) {
      Exprs terms;
      for (const ExprPtr& item : in->list) terms.push_back(make_compare(CompareOp::kEqual, in->value, item));
      return compile(make_or(terms));
    }

    EvalNodes operands;
    if (const auto* in = expr->as<InList>()) {
      operands.push_back(compile(in->value));
    } else {
      for_each_expr(*expr, [&](const ExprPtr& child) { operands.push_back(compile(child)); });
    }
    const auto* call = expr->as<Call>();
    const bool positional = call != nullptr && !call->function->deterministic;
    size_t hash = operands.empty() ? hash_of(*expr) : std::hash<std::string_view>{}(expr->kind());
    if (const auto* field = expr->as<GetField>()) hash += field->index;
    for (const EvalNode* operand : operands) hash = (hash * 31) + std::hash<const EvalNode*>{}(operand);
    for (auto [match, end] = by_hash_.equal_range(hash); match != end && !positional; ++match) {
      if (match->second.operands == operands && equal(match->second.expr, expr))
        return reuse(match->second.node);
    }

    EvalNode* node = add(build(*expr, operands), expr->type);
    node->is_leaf = operands.empty() && call == nullptr;
    node->is_cheap =
        !expr->is<Call>() && !expr->is<Case>() && std::ranges::all_of(operands, &EvalNode::is_cheap);
    if (positional) node->sole_column = EvalNode::kManyColumns;
    for (const EvalNode* operand : operands) {
      if (operand->sole_column == EvalNode::kNoColumn || operand->sole_column == node->sole_column) continue;
      node->sole_column =
          node->sole_column == EvalNode::kNoColumn ? operand->sole_column : EvalNode::kManyColumns;
    }
    by_hash_.emplace(hash, Compiled{expr, std::move(operands), node});
    return by_address_[expr] = node;
  }

 private:
  struct Compiled {
    ExprPtr expr;
    EvalNodes operands;
    EvalNode* node;
  };

  static bool is_searchable(const InList& in) {
    return !in.value->type.is_nested() && !in.list.empty() &&
           std::ranges::all_of(in.list, [](const ExprPtr& item) { return item->is<Literal>(); });
  }

  static EvalNode* reuse(EvalNode* node) {
    node->is_shared = node->is_shared || !node->is_leaf || node->sole_column >= 0;
    return node;
  }

  EvalNode* add(std::unique_ptr<EvalNode> node, const Type& type) {
    node->type = type;
    return nodes_.emplace_back(std::move(node)).get();
  }

  EvalNode* compile_lambda(const Lambda& lambda) {
    for (const Attribute& parameter : lambda.parameters) {
      if (parameters_.contains(parameter.id)) continue;
      EvalNode* node = add(make_node([](Frame&) -> VectorPtr { SKIFF_UNREACHABLE(); }), parameter.type);
      node->sole_column = EvalNode::kManyColumns;
      node->is_shared = node->is_leaf = node->is_cheap = true;
      parameters_[parameter.id] = node;
    }
    return compile(lambda.body);
  }

  std::unique_ptr<EvalNode> build_call(const Expr& expr, const EvalNodes& operands) {
    const Call& call = *expr.as<Call>();
    std::vector<CallOperand> arguments;
    for (size_t i = 0; i < operands.size(); ++i) {
      const auto* lambda = call.arguments[i]->as<Lambda>();
      arguments.push_back({operands[i], lambda != nullptr});
      if (lambda == nullptr) continue;
      for (const Attribute& parameter : lambda->parameters)
        arguments.back().parameters.push_back(parameters_.at(parameter.id));
    }
    return make_call_node(call.function, std::move(arguments), expr.origin);
  }

  std::unique_ptr<EvalNode> build(const Expr& expr, const EvalNodes& operands) {
    if (const auto* literal = expr.as<Literal>()) {
      return make_node([single = constant_of(literal->value, 1)->base](Frame& frame) {
        return make_constant(single, frame.rows());
      });
    }
    if (const auto* reference = expr.as<ColumnRef>()) {
      const auto position = positions_.find(reference->column.id);
      SKIFF_CHECK(position != positions_.end());
      auto node = make_node([index = position->second](Frame& frame) { return frame.column(index); });
      node->sole_column = static_cast<int>(position->second);
      return node;
    }
    if (expr.is<Call>()) return build_call(expr, operands);
    if (expr.is<And>() || expr.is<Or>()) return make_junction_node(operands, expr.is<Or>());
    if (expr.is<Coalesce>()) return make_coalesce_node(operands);
    if (const auto* branches = expr.as<Case>()) {
      const auto results = operands.begin() + std::ssize(branches->conditions);
      return make_case_node({operands.begin(), results}, {results, operands.end()});
    }
    SKIFF_CHECK(!operands.empty());
    EvalNode* first = operands[0];
    if (const auto* compare = expr.as<Compare>()) {
      return make_node([op = compare->op, first, second = operands[1]](Frame& frame) {
        VectorPtr left = frame.get_plain(*first);
        VectorPtr right =
            value_unless_null(frame, *second, {&left, op == CompareOp::kNullSafeEqual ? 0UZ : 1UZ});
        return compare_vectors(op, std::move(left), std::move(right));
      });
    }
    if (const auto* in = expr.as<InList>()) return make_in_node(first, in->list);
    if (expr.is<IsNull>()) {
      return make_node([first](Frame& frame) -> VectorPtr {
        return boolean_vector(null_flags(*frame.get(*first)), frame.rows());
      });
    }
    if (expr.is<Not>()) {
      return make_node([first](Frame& frame) -> VectorPtr {
        const VectorPtr value = flatten(frame.get(*first));
        auto result = boolean_vector(inverted(value->values, value->size), value->size);
        result->validity = value->validity;
        return result;
      });
    }
    const auto* field = expr.as<GetField>();
    SKIFF_CHECK(field != nullptr);
    return make_node([first, index = field->index](Frame& frame) {
      const VectorPtr value = frame.get(*first);
      const VectorPtr& child = value->flat().children[index];
      if (value->is_flat()) return child;
      return value->is_constant() ? make_constant(child, value->size)
                                  : make_dictionary(child, value->values, value->size);
    });
  }

  std::vector<std::unique_ptr<EvalNode>>& nodes_;
  std::unordered_map<ColumnId, size_t> positions_;
  std::unordered_map<ColumnId, EvalNode*> parameters_;
  std::unordered_map<ExprPtr, EvalNode*> by_address_;
  std::unordered_multimap<size_t, Compiled> by_hash_;
};
}  // namespace

Evaluator::Evaluator(const Exprs& exprs, const Attributes& input) {
  Compiler compiler(input, nodes_);
  for (const ExprPtr& expr : exprs) roots_.push_back(compiler.compile(expr));
}

Evaluator::Evaluator(Evaluator&&) noexcept = default;
Evaluator::~Evaluator() = default;

Batch Evaluator::evaluate(const Batch& batch) {
  Frame frame(batch);
  Batch out{{}, batch.rows, batch.partition};
  out.columns.reserve(roots_.size());
  for (EvalNode* root : roots_) out.columns.push_back(frame.get(*root));
  return out;
}

Selection Evaluator::select(const Batch& batch) {
  return flagged_rows(true_flags(*Frame(batch).get(*roots_[0])), batch.rows);
}
}  // namespace skiff
