#include "analyzer/time_windows.h"

#include "analyzer/generators.h"
#include "analyzer/windows.h"
#include "plan/calls.h"
#include "plan/rewrite.h"
#include "plan/unresolved_builders.h"

namespace skiff {
namespace {
constexpr std::string_view kTimeWindowMark = R"({"spark.timeWindow":true})";
constexpr std::string_view kSessionWindowMark = R"({"spark.sessionWindow":true})";

const UnresolvedCall* as_time_window(const ExprPtr& expr) {
  const auto* call = expr->as<UnresolvedCall>();
  const std::string name = call ? ascii_lower(call->name) : "";
  return name == "window" || name == "session_window" ? call : nullptr;
}

ExprPtr field_of(const ExprPtr& window, std::string name) {
  return make_expr(UnresolvedExtract{window, make_literal(Value::of_string(std::move(name)))});
}

/// Adds hidden columns to a relation, one step at a time.
class WindowAssigner {
 public:
  WindowAssigner(Relation& relation, Analysis& analysis) : relation_(relation), analysis_(analysis) {}

  ExprPtr fixed_window(const UnresolvedCall& call) {
    const ExprPtr all = call_of("(windows)", call.arguments);
    const bool slides = call.arguments.size() > 2 && !equal(call.arguments[1], call.arguments[2]);
    if (!slides) {
      ExprPtr window = resolve(make_expr(call));
      keep_if(call_of("isnotnull", {call.arguments[0]}));
      return make_expr(Coalesce{{window}}, window->type, false);
    }
    ExpressionResolver resolver(analysis_, relation_.scope);
    const Generator generator = resolve_generator("explode", {all}, false, resolver);
    relation_.plan = generator.apply(relation_.plan);
    const ExprPtr window = make_column(generator.columns[0].column);
    return make_expr(Coalesce{{window}}, window->type, true);
  }

  /// With `keys`, the sessions of rows that have equal keys are merged where they touch.
  ExprPtr session_window(const UnresolvedCall& call, const std::optional<Exprs>& keys) {
    const ExprPtr own = define(resolve(make_expr(call)));
    const ExprPtr start = field_of(own, "start");
    const ExprPtr end = field_of(own, "end");
    keep_if(call_of("<", {start, end}));
    ExprPtr window = resolve(own);
    if (keys) {
      const auto over = [](std::string function, const ExprPtr& argument, WindowSpec spec) {
        return make_expr(UnresolvedWindow{call_of(std::move(function), {argument}), std::move(spec)});
      };
      using Kind = UnresolvedBound::Kind;
      const ExprPtr one = make_literal(Value::of_int(1));
      const ExprPtr latest_end = over(
          "max", end,
          {*keys, {{start}}, WindowSpec::Frame::kRows, {Kind::kUnboundedPreceding}, {Kind::kPreceding, one}});
      const ExprPtr opens = define(resolve(call_of("when", {call_of(">", {start, latest_end}), one})));
      WindowSpec session{*keys};
      session.partition.push_back(define(resolve(over("count", opens, {*keys, {{start}}}))));
      const Type type = window->type;
      window = resolve(call_of(
          "struct", {named("start", over("min", start, session)), named("end", over("max", end, session))}));
      SKIFF_CHECK(window->type.same_shape(type));
    }
    return make_expr(Coalesce{{window}}, window->type, false);
  }

  /// Gives a name for the new column that no query can spell; it also answers to `name`, if there is one.
  ExprPtr define(const ExprPtr& resolved, const std::string& name = "", std::string_view metadata = "") {
    Exprs exprs{resolved};
    const PlanPtr input = extract_windows(relation_.plan, exprs);
    Scope scope = *relation_.scope;
    NamedExpr column = name_expr(str_cat('\0', "window", scope.hidden.size()), exprs[0]);
    column.column.metadata = metadata;
    scope.hidden.push_back(new_column(column.column));
    if (!name.empty()) {
      Attribute visible = column.column;
      visible.name = name;
      scope.hidden.push_back(new_column(visible));
    }
    relation_ = make_relation(extend(input, {column}), std::move(scope));
    return column_named(column.column.name);
  }

 private:
  ExprPtr resolve(const ExprPtr& expr) {
    return ExpressionResolver(analysis_, relation_.scope).resolve(expr);
  }
  void keep_if(const ExprPtr& condition) {
    relation_.plan = make_plan(Filter{relation_.plan, resolve(condition)});
  }

  Relation& relation_;
  Analysis& analysis_;
};

/// The other keys, if the query groups by this call.
std::optional<Exprs> keys_beside(const ExprPtr& window, const UnresolvedSelect& select) {
  Exprs others;
  bool grouped = false;
  for (ExprPtr key : select.grouping.keys) {
    const auto* position = select.ordinals && key->type.is(TypeId::kInt) ? key->as<Literal>() : nullptr;
    if (position && position->value.as_long() >= 1 && position->value.as_long() <= std::ssize(select.items))
      key = select.items[position->value.as_long() - 1];
    if (const auto* alias = key->as<UnresolvedAlias>()) key = ExprPtr(alias->child);
    grouped = grouped || equal(key, window);
    if (!equal(key, window)) others.push_back(key);
  }
  return grouped ? std::optional(others) : std::nullopt;
}
}  // namespace

void assign_time_windows(Relation& input, UnresolvedSelect& select, Analysis& analysis) {
  ExprPtr found;
  const auto each_expr = [&](const auto& rule) {
    for (Exprs* exprs : {&select.items, &select.grouping.keys}) {
      for (ExprPtr& expr : *exprs) expr = transform_up(expr, rule);
    }
  };
  each_expr([&](const ExprPtr& expr) {
    if (!as_time_window(expr)) return expr;
    if (found && !equal(found, expr))
      throw_analysis("_LEGACY_ERROR_TEMP_1039", "A query block can have only one time or session window.");
    return found = expr;
  });
  if (!found) return;
  const UnresolvedCall& call = *as_time_window(found);
  const std::string name = ascii_lower(call.name);
  WindowAssigner assigner(input, analysis);
  const ExprPtr column = name == "window"
                             ? assigner.define(assigner.fixed_window(call), name, kTimeWindowMark)
                             : assigner.define(assigner.session_window(call, keys_beside(found, select)),
                                               name, kSessionWindowMark);
  each_expr([&](const ExprPtr& expr) { return as_time_window(expr) ? named(name, column) : expr; });
}

ExprPtr make_window_time(const ExprPtr& window, const SqlSettings& settings) {
  const auto* reference = window->as<ColumnRef>();
  if (!reference || !window->type.is(TypeId::kStruct) ||
      !(reference->column.metadata.contains("spark.timeWindow") ||
        reference->column.metadata.contains("spark.sessionWindow")))
    throw_analysis("_LEGACY_ERROR_TEMP_3101",
                   "`window_time` needs a column that `window` or `session_window` made.");
  return make_scalar_call("(last_instant)", {make_get_field(window, 1)}, settings);
}
}  // namespace skiff
