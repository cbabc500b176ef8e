#include "analyzer/windows.h"

#include <algorithm>

#include "analyzer/operators.h"
#include "analyzer/pending.h"
#include "eval/fold.h"
#include "functions/scalar.h"
#include "plan/calls.h"
#include "plan/rewrite.h"

namespace skiff {
namespace {
using Bound = UnresolvedBound::Kind;
using Frame = WindowSpec::Frame;

class FrameResolver {
 public:
  FrameResolver(const WindowSpec& spec, const SortKeys& order, ExpressionResolver& resolver)
      : spec_(spec), order_(order), resolver_(resolver) {}

  void resolve(WindowCall& call) {
    if (spec_.frame == Frame::kDefault) {
      if (!order_.empty()) call.upper.kind = FrameBound::Kind::kPeers;
      return;
    }
    if (spec_.lower.kind == Bound::kUnboundedFollowing || spec_.upper.kind == Bound::kUnboundedPreceding)
      throw_mismatch("over", "SPECIFIED_WINDOW_FRAME_INVALID_BOUND", "the frame ends before it starts");
    call.lower = resolve_bound(spec_.lower);
    call.upper = resolve_bound(spec_.upper);
    if (distances_.size() == 2 && compare_values(distances_[0], distances_[1]) > 0)
      throw_mismatch("over", "SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON", "the frame ends before it starts");
  }

 private:
  FrameBound resolve_bound(const UnresolvedBound& bound) {
    if (bound.kind == Bound::kUnboundedPreceding || bound.kind == Bound::kUnboundedFollowing) return {};
    const bool rows = spec_.frame == Frame::kRows;
    if (!rows && order_.empty())
      throw_mismatch("over", "RANGE_FRAME_WITHOUT_ORDER", "a RANGE frame needs ORDER BY");
    if (bound.kind == Bound::kCurrentRow) return {rows ? FrameBound::Kind::kRows : FrameBound::Kind::kPeers};
    const auto offset = resolver_.resolve_constant(bound.offset);
    if (!offset || offset->is_null())
      throw_mismatch("over", "SPECIFIED_WINDOW_FRAME_WITHOUT_FOLDABLE", "a frame's bound must be a constant");
    const int sign = bound.kind == Bound::kPreceding ? -1 : 1;
    if (offset->type().is_integral())
      distances_.push_back(Value::of_integer(TypeId::kLong, offset->integer() * sign));
    if (!rows) return range_bound(*offset, sign);
    if (!offset->type().is_integral() || offset->as_long() != static_cast<int32_t>(offset->as_long()))
      throw_mismatch("over", "SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE",
                     "a ROWS frame's bound must be an integer");
    return {FrameBound::Kind::kRows, std::clamp<int64_t>(offset->as_long(), -INT32_MAX, INT32_MAX) * sign};
  }

  FrameBound range_bound(const Value& offset, int sign) const {
    if (order_.size() > 1)
      throw_mismatch("over", "RANGE_FRAME_MULTI_ORDER", "a RANGE frame with offsets needs one sort key");
    const SqlSettings& settings = resolver_.settings();
    const ExprPtr& key = order_[0].expr;
    ExprPtr distance = make_literal(offset);
    const bool numeric =
        offset.type().is_numeric() || (offset.type().is(TypeId::kString) && key->type.is_numeric());
    if (numeric && (key->type.is_numeric() || key->type.is(TypeId::kDate))) {
      distance = coerce(distance, key->type.is_numeric() ? key->type : TypeId::kInt, settings);
    } else if (is_datetime(offset.type())) {
      throw_mismatch("over", "SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE",
                     "an offset is a number or an interval");
    } else if (offset.type().is_numeric() ||
               (key->type.is(TypeId::kDate) && offset.type().is(TypeId::kDayTimeInterval) &&
                offset.type().end_field() != IntervalField::kDay) ||
               !(is_datetime(key->type) || is_ansi_interval(key->type))) {
      throw_mismatch("over",
                     key->type.is(TypeId::kString) || key->type.is(TypeId::kBoolean)
                         ? "SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE"
                         : "RANGE_FRAME_INVALID_TYPE",
                     str_cat("a key of ", key->type.sql(), " cannot be offset by ", offset.type().sql()));
    }
    const ExprPtr boundary =
        make_scalar_call((sign > 0) == order_[0].ascending ? "+" : "-", {key, distance}, settings);
    return {FrameBound::Kind::kRange, 0, coerce(key, boundary->type, settings), boundary};
  }

  const WindowSpec& spec_;
  const SortKeys& order_;
  ExpressionResolver& resolver_;
  std::vector<Value> distances_;
};

/// A ranking function's frame is all rows so far; that of `lag` and `lead` is the one row that they read.
bool is_own_frame(const WindowSpec& spec, const WindowCall& call, ExpressionResolver& resolver) {
  const std::string& name = call.function->name;
  if (name != "lag" && name != "lead")
    return spec.lower.kind == Bound::kUnboundedPreceding && spec.upper.kind == Bound::kCurrentRow;
  if (spec.frame != Frame::kRows || spec.lower.kind != Bound::kFollowing) return false;
  WindowCall framed;
  FrameResolver(spec, {}, resolver).resolve(framed);
  const int64_t distance = call.arguments.size() > 1 ? evaluate_constant(call.arguments[1]).as_long() : 1;
  const auto is_that_row = [&](const FrameBound& bound) {
    return bound.kind == FrameBound::Kind::kRows && bound.rows == (name == "lag" ? -distance : distance);
  };
  return is_that_row(framed.lower) && is_that_row(framed.upper);
}

bool has_spec(const Window& node, const PendingWindow& window) {
  const auto same_expr = [](const ExprPtr& left, const ExprPtr& right) { return equal(left, right); };
  return std::ranges::equal(node.partition, window.partition, same_expr) &&
         std::ranges::equal(node.order, window.order, [&](const SortKey& left, const SortKey& right) {
           return left.ascending == right.ascending && left.nulls_first == right.nulls_first &&
                  same_expr(left.expr, right.expr);
         });
}
}  // namespace

ExprPtr resolve_window(const UnresolvedWindow& window, ExpressionResolver& resolver) {
  const auto* written = window.function->as<UnresolvedCall>();
  const ExprPtr function = written ? resolver.resolve_windowed(*written, window.function->origin) : nullptr;
  WindowCall call;
  if (const auto* aggregate = function ? function->as<AggregateCall>() : nullptr) {
    if (aggregate->distinct)
      throw_analysis("DISTINCT_WINDOW_FUNCTION_UNSUPPORTED", "A window function cannot take DISTINCT.");
    call = {.aggregate = aggregate->function, .arguments = aggregate->arguments, .filter = aggregate->filter};
  } else if (function && function->is<WindowCall>()) {
    call = *function->as<WindowCall>();
  } else {
    throw_analysis("UNSUPPORTED_EXPR_FOR_WINDOW", "Only an aggregate or a window function can have OVER.");
  }
  const WindowSpec& spec = window.spec;
  PendingWindow pending{nullptr, resolver.resolve_all(spec.partition), spec.order};
  for (const ExprPtr& key : pending.partition) {
    if (contains_type(key->type, TypeId::kMap) || contains_type(key->type, TypeId::kVariant))
      throw_analysis("EXPRESSION_TYPE_IS_NOT_ORDERABLE",
                     "A window cannot be partitioned by a map or a variant.");
  }
  for (SortKey& key : pending.order) {
    key.expr = resolver.resolve(key.expr);
    require_orderable("order by", key.expr->type);
  }
  const bool whole = spec.frame == Frame::kDefault || (spec.lower.kind == Bound::kUnboundedPreceding &&
                                                       spec.upper.kind == Bound::kUnboundedFollowing);
  const std::string name = ascii_lower(written->name);
  if ((name == "median" || (!written->within_group.empty() && name != "mode")) &&
      (!spec.order.empty() || !whole))
    throw_analysis("INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC",
                   str_cat('`', name, "` takes a window without ORDER BY or a frame."));
  if (call.function && spec.order.empty())
    throw_analysis("WINDOW_FUNCTION_FRAME_NOT_ORDERED",
                   str_cat('`', written->name, "` needs a window with ORDER BY."));
  if (call.aggregate || call.function->uses_frame) {
    FrameResolver(spec, pending.order, resolver).resolve(call);
  } else if (spec.frame != Frame::kDefault && !is_own_frame(spec, call, resolver)) {
    throw_analysis(call.function->name == "lag" || call.function->name == "lead" ? "_LEGACY_ERROR_TEMP_1035"
                                                                                 : "_LEGACY_ERROR_TEMP_1036",
                   str_cat('`', written->name, "` cannot take this window frame."));
  }
  pending.call = make_expr(std::move(call), function->type, function->nullable, function->origin);
  return make_expr(std::move(pending), function->type, function->nullable);
}

ExprPtr row_index(const SqlSettings& settings) {
  const ExprPtr number =
      make_expr(PendingWindow{make_window_call("row_number", {}, settings)}, TypeId::kInt, false);
  return make_scalar_call("-", {number, make_literal(Value::of_long(1))}, settings);
}

PlanPtr extract_windows(PlanPtr input, Exprs& exprs) {
  std::vector<Window> nodes;
  ColumnSet defined;
  const auto extract = [&](const ExprPtr& expr) {
    const auto* window = expr->as<PendingWindow>();
    if (!window) return expr;
    const bool nested = std::ranges::any_of(
        free_columns(expr), [&](const Attribute& column) { return defined.contains(column.id); });
    auto node =
        nested ? nodes.end()
               : std::ranges::find_if(nodes, [&](const Window& other) { return has_spec(other, *window); });
    if (node == nodes.end()) node = nodes.insert(node, {nullptr, window->partition, window->order, {}});
    for (const NamedExpr& known : node->functions) {
      if (equal(known.expr, window->call)) return make_column(known.column);
    }
    node->functions.push_back(name_expr("window", window->call));
    defined.insert(node->functions.back().column.id);
    return make_column(node->functions.back().column);
  };
  for (ExprPtr& expr : exprs) {
    if (has_window(expr)) expr = transform_up(expr, extract);
  }
  for (Window& node : nodes) {
    node.input = input;
    input = make_plan(std::move(node));
  }
  return input;
}
}  // namespace skiff
