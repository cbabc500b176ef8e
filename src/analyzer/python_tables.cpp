#include "analyzer/python_tables.h"

#include <algorithm>

#include "analyzer/expression_resolver.h"
#include "analyzer/generators.h"
#include "analyzer/pending.h"
#include "analyzer/structs.h"
#include "catalog/catalog.h"
#include "eval/fold.h"
#include "plan/python_tables.h"
#include "plan/rewrite.h"
#include "plan/unresolved_builders.h"
#include "sql/parser.h"
#include "types/json_string.h"
#include "types/type_json.h"

namespace skiff {
namespace {
constexpr int32_t kArrowTableFunction = 302;

const UnresolvedTableArgument* as_table(const ExprPtr& argument) {
  const auto* subquery = argument->as<UnresolvedSubquery>();
  return subquery ? subquery->plan->as<UnresolvedTableArgument>() : nullptr;
}

/// One call of a table function, from its written arguments to its plan.
class TableCall {
 public:
  TableCall(const UnresolvedPythonTable& node, const ScopePtr& scope, Analysis& analysis)
      : analysis_(analysis), call_{node.function} {
    ExpressionResolver resolver(analysis, scope);
    for (const ExprPtr& value : split_keywords(node.arguments, call_.keywords)) {
      if (const auto* table = as_table(value)) {
        add_table(*table);
      } else {
        call_.arguments.push_back(resolver.resolve(value));
        refuse_pending(call_.arguments.back(), "A table function");
        reads_columns_ = reads_columns_ || !free_columns(call_.arguments.back()).empty();
      }
    }
    if (!call_.function.type.is(TypeId::kStruct)) analyze();
  }

  bool has_table() const { return table_.has_value(); }
  bool reads_columns() const { return reads_columns_; }

  /// The function's rows alone.
  Relation rows() {
    const PlanPtr input = table_ ? arranged_table() : single_row().plan;
    const Type type = call_.function.type;
    PythonRows rows{input, finish(type)};
    for (const Field& field : type.fields())
      rows.columns.push_back({new_column_id(), field.name, field.type, field.nullable, field.metadata});
    return make_relation(make_plan(std::move(rows)));
  }

  /// Each row of `input` with each row that the function makes of it. As in Spark, a row of which it makes
  /// none is dropped, even by a left join.
  Relation beside(const PlanPtr& input) {
    if (call_.function.eval_type == kArrowTableFunction)
      throw_analysis("LATERAL_JOIN_WITH_ARROW_UDTF_UNSUPPORTED", "An Arrow UDTF cannot be joined laterally.");
    const Type type = call_.function.type;
    Generator generator{{nullptr, finish(Type::array(type, false)), new_attribute("pos", TypeId::kInt, false),
                         new_attribute("col", type, false)},
                        {}};
    Scope scope;
    for (size_t i = 0; i < type.fields().size(); ++i) {
      generator.columns.push_back(
          name_expr(type.fields()[i].name, make_get_field(make_column(generator.node.element), i)));
      scope.columns.push_back(new_column(generator.columns.back().column));
    }
    return make_relation(generator.apply(input), std::move(scope));
  }

 private:
  void add_table(const UnresolvedTableArgument& written) {
    if (table_)
      throw_analysis("TABLE_VALUED_FUNCTION_TOO_MANY_TABLE_ARGUMENTS", "A function takes at most one table.");
    table_ = resolve(written.input, analysis_);
    layout_ = written;
    table_place_ = static_cast<int32_t>(call_.arguments.size());
    std::vector<Item> fields;
    for (const Column& column : table_->columns()) fields.push_back({column.reference, column.name()});
    call_.arguments.push_back(make_struct_call(fields, analysis_.settings));
  }

  /// The answers are the type, the pickled result, and then a letter and an expression for each request.
  void analyze() {
    const SqlSettings& settings = analysis_.settings;
    PythonCall question = call_;
    std::vector<size_t> constants;
    for (size_t i = 0; i < question.arguments.size(); ++i) {
      if (std::cmp_equal(i, table_place_) || !is_foldable(question.arguments[i])) continue;
      question.arguments[i] = make_literal(evaluate_constant(question.arguments[i]));
      constants.push_back(i);
    }
    question.function.eval_type = kAnalyzeTableFunction;
    question.function.details = str_cat(R"({"table":)", table_place_, R"(,"constants":[)",
                                        str_join(constants, ",", [](size_t i) { return str_cat(i); }), "]}");
    const auto answers = ask_python(analysis_.catalog.python_host(), question,
                                    "TABLE_VALUED_FUNCTION_FAILED_TO_ANALYZE_IN_PYTHON", settings);
    call_.function.type = type_from_json(answers.at(0));
    analyzed_ = answers.at(1);
    const bool arranged = layout_.single_partition || !layout_.partition.empty();
    std::vector<Item> selected;
    for (const std::string& request : std::span(answers).subspan(2)) {
      const char letter = request.at(0);
      if (arranged && letter != 'S') {
        throw_analysis("TABLE_VALUED_FUNCTION_REQUIRED_METADATA_INCOMPATIBLE_WITH_CALL",
                       "The function partitions its table itself, so the call cannot.");
      }
      const ExprPtr expr = letter == '1' ? nullptr : parse_expression(request.substr(1), settings);
      if (letter == '1') {
        layout_.single_partition = true;
      } else if (letter == 'P') {
        layout_.partition.push_back(expr);
      } else if (letter == 'S') {
        selected.push_back(ExpressionResolver(analysis_, table_->scope).resolve_item(expr));
      } else {  // A for ascending and D for descending, in capitals if nulls come first.
        layout_.order.push_back({expr, letter == 'A' || letter == 'a', letter == 'A' || letter == 'D'});
      }
    }
    if (!selected.empty()) call_.arguments[table_place_] = make_struct_call(selected, settings);
  }

  /// Brings the rows of each key together. The keys become further arguments, so Python sees them change.
  PlanPtr arranged_table() {
    if (reads_columns_) throw unsupported("a TABLE argument beside columns of an enclosing query");
    ExpressionResolver resolver(analysis_, table_->scope);
    SortKeys order;
    for (const ExprPtr& key : resolver.resolve_all(layout_.partition)) {
      order.push_back({key});
      call_.arguments.push_back(key);
    }
    PlanPtr plan = table_->plan;
    if (layout_.single_partition) {
      plan = make_plan(Repartition{plan, Partitioning::kCoalesce, 1});
    } else if (!order.empty()) {
      plan =
          make_plan(Repartition{plan, Partitioning::kRange, analysis_.settings.default_parallelism, order});
    }
    for (const SortKey& key : layout_.order)
      order.push_back({resolver.resolve(key.expr), key.ascending, key.nulls_first});
    for (const SortKey& key : order) refuse_pending(key.expr, "A TABLE argument");
    return order.empty() ? plan : make_plan(Sort{plan, order, false});
  }

  ExprPtr finish(const Type& type) {
    call_.function.type = type;
    call_.function.details = str_cat(R"({"table":)", table_place_, R"(,"keys":)", layout_.partition.size(),
                                     R"(,"analyzed":)", json_string(analyzed_), "}");
    return make_expr(call_, type);
  }

  Analysis& analysis_;
  PythonCall call_;
  std::optional<Relation> table_;
  UnresolvedTableArgument layout_{};
  int32_t table_place_ = -1;
  bool reads_columns_ = false;
  std::string analyzed_;
};

std::optional<UnresolvedPythonTable> registered(const UnresolvedTableFunction& call,
                                                const Analysis& analysis) {
  const auto function = analysis.catalog.python_table_functions().find(call.name);
  if (!function || is_generator(ascii_lower(call.name))) return std::nullopt;
  return UnresolvedPythonTable{*function, call.arguments};
}

std::optional<Relation> apply_to(const PlanPtr& right, const Relation& left, Analysis& analysis) {
  if (const auto* renaming = right->as<UnresolvedRename>()) {
    const auto found = apply_to(renaming->input, left, analysis);
    return found ? std::optional(rename(*found, *renaming)) : std::nullopt;
  }
  if (const auto* hint = right->as<UnresolvedHint>()) {
    auto found = apply_to(hint->input, left, analysis);
    if (found && right->plan_id) analysis.frames.emplace(*right->plan_id, found->scope);
    return found;
  }
  std::optional<UnresolvedPythonTable> written;
  if (const auto* named = right->as<UnresolvedTableFunction>()) written = registered(*named, analysis);
  if (const auto* direct = right->as<UnresolvedPythonTable>()) written = *direct;
  if (!written) return std::nullopt;
  TableCall call(*written, left.scope, analysis);
  return call.has_table() ? std::nullopt : std::optional(call.beside(left.plan));
}
}  // namespace

Relation resolve(const UnresolvedPythonTable& node, Analysis& analysis) {
  const Relation input = single_row();
  TableCall call(node, input.scope, analysis);
  return call.reads_columns() && !call.has_table() ? call.beside(input.plan) : call.rows();
}

Relation resolve(const UnresolvedTableArgument& node, Analysis& analysis) {
  return resolve(UnresolvedSelect{node.input, {call_of("struct", {make_expr(UnresolvedStar{})})}}, analysis);
}

std::optional<Relation> resolve_registered_python_table(const UnresolvedTableFunction& call,
                                                        Analysis& analysis) {
  const auto written = registered(call, analysis);
  return written ? std::optional(resolve(*written, analysis)) : std::nullopt;
}

std::optional<Relation> apply_python_table(const UnresolvedJoin& node, const Relation& left,
                                           Analysis& analysis) {
  const bool outer = node.kind == JoinKind::kLeft;
  if (!node.lateral || node.natural || !node.using_columns.empty()) return std::nullopt;
  const auto* literal = node.condition ? node.condition->as<Literal>() : nullptr;
  if (outer && node.condition && !(literal && literal->value == Value::of_boolean(true))) return std::nullopt;
  return apply_to(node.right, left, analysis);
}
}  // namespace skiff
