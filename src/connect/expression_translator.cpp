#include "connect/proto_types.h"
#include "connect/translator.h"
#include "sql/parser.h"

namespace skiff {
namespace {
using Expression = proto::Expression;

template <class Message>
std::optional<int64_t> plan_id_of(const Message& message) {
  return message.has_plan_id() ? std::optional(message.plan_id()) : std::nullopt;
}

OriginPtr origin_of(const Expression& expression) {
  if (!expression.common().origin().has_python_origin()) return nullptr;
  const auto& python = expression.common().origin().python_origin();
  return std::make_shared<const Origin>(
      Origin{.fragment = python.fragment(), .call_site = python.call_site()});
}

UnresolvedCast::Mode cast_mode(Expression::Cast::EvalMode mode) {
  switch (mode) {
    case Expression::Cast::EVAL_MODE_LEGACY:
      return UnresolvedCast::Mode::kLegacy;
    case Expression::Cast::EVAL_MODE_ANSI:
      return UnresolvedCast::Mode::kAnsi;
    case Expression::Cast::EVAL_MODE_TRY:
      return UnresolvedCast::Mode::kTry;
    default:
      return UnresolvedCast::Mode::kSession;
  }
}

UnresolvedStar star_of(const Expression::UnresolvedStar& star) {
  UnresolvedStar all{.plan_id = plan_id_of(star)};
  if (!star.has_unparsed_target()) return all;
  all.target = parse_column_name(star.unparsed_target());
  if (!all.target.empty()) all.target.pop_back();
  return all;
}

/// A pattern stands in backticks, after an optional qualifier. Any other text is a column's name.
ExprPtr columns_matching(const Expression::UnresolvedRegex& regex) {
  const std::string& text = regex.col_name();
  const size_t open = text.starts_with('`') ? 0 : text.rfind(".`") + 1;
  if (text.size() < open + 3 || text[open] != '`' || !text.ends_with('`'))
    return make_expr(UnresolvedName{parse_column_name(text), plan_id_of(regex)});
  UnresolvedStar star{.pattern = text.substr(open + 1, text.size() - open - 2)};
  if (open > 0) star.target = {text.substr(0, open - 1)};
  return make_expr(std::move(star));
}
}  // namespace

Exprs Translator::exprs(const ProtoExprs& expressions) {
  Exprs all;
  for (const Expression& expression : expressions) all.push_back(expr(expression));
  return all;
}

ExprPtr Translator::expr(const Expression& expression) {
  const Level level(*this);
  const SqlSettings& settings = statement_.settings();
  const auto located = [&](auto node) { return make_expr(std::move(node), {}, true, origin_of(expression)); };
  switch (expression.expr_type_case()) {
    case Expression::kLiteral:
      return make_literal(value_from_proto(expression.literal(), settings));
    case Expression::kUnresolvedAttribute: {
      const auto& attribute = expression.unresolved_attribute();
      return located(
          UnresolvedName{parse_column_name(attribute.unparsed_identifier()), plan_id_of(attribute)});
    }
    case Expression::kUnresolvedFunction: {
      const auto& call = expression.unresolved_function();
      return located(UnresolvedCall{call.function_name(), exprs(call.arguments()), call.is_distinct()});
    }
    case Expression::kCallFunction:
      return located(UnresolvedCall{expression.call_function().function_name(),
                                    exprs(expression.call_function().arguments())});
    case Expression::kExpressionString:
      return parse_expression(expression.expression_string().expression(), settings);
    case Expression::kUnresolvedStar:
      return located(star_of(expression.unresolved_star()));
    case Expression::kUnresolvedRegex:
      return columns_matching(expression.unresolved_regex());
    case Expression::kAlias:
      return alias(expression.alias());
    case Expression::kCast: {
      const auto& cast = expression.cast();
      const Type type =
          cast.has_type() ? type_from_proto(cast.type(), settings) : parse_type(cast.type_str(), settings);
      return located(UnresolvedCast{expr(cast.expr()), type, cast_mode(cast.eval_mode())});
    }
    case Expression::kLambdaFunction: {
      UnresolvedLambda lambda{.body = expr(expression.lambda_function().function())};
      for (const auto& parameter : expression.lambda_function().arguments()) {
        lambda.parameters.push_back(str_join(parameter.name_parts(), ".", std::identity()));
      }
      return located(std::move(lambda));
    }
    case Expression::kUnresolvedNamedLambdaVariable:
      return located(UnresolvedName{
          {str_join(expression.unresolved_named_lambda_variable().name_parts(), ".", std::identity())}});
    case Expression::kUnresolvedExtractValue: {
      const auto& extract = expression.unresolved_extract_value();
      return located(UnresolvedExtract{expr(extract.child()), expr(extract.extraction())});
    }
    case Expression::kUpdateFields: {
      const auto& update = expression.update_fields();
      std::vector<Value> path;
      for (std::string& part : parse_identifier(update.field_name()))
        path.push_back(Value::of_string(std::move(part)));
      Exprs arguments{expr(update.struct_expression()),
                      make_literal(Value::of_items(Type::array(TypeId::kString), std::move(path)))};
      if (update.has_value_expression()) arguments.push_back(expr(update.value_expression()));
      return located(UnresolvedCall{"update_fields", std::move(arguments)});
    }
    case Expression::kNamedArgumentExpression:
      return located(NamedArgument{expression.named_argument_expression().key(),
                                   expr(expression.named_argument_expression().value())});
    case Expression::kWindow:
      return window(expression.window(), origin_of(expression));
    case Expression::kSubqueryExpression:
      return subquery(expression.subquery_expression());
    case Expression::kCommonInlineUserDefinedFunction: {
      const auto& function = expression.common_inline_user_defined_function();
      return located(PythonCall{python_function(function), exprs(function.arguments())});
    }
    default:
      throw unsupported(str_cat("the expression ", case_name(expression, expression.expr_type_case())));
  }
}

ExprPtr Translator::alias(const Expression::Alias& alias) {
  if (alias.name().empty()) throw invalid_plan("An alias needs a name.");
  UnresolvedAlias named{expr(alias.expr()), strings_of(alias.name())};
  if (alias.has_metadata()) named.metadata = alias.metadata() == "{}" ? "" : alias.metadata();
  return make_expr(std::move(named));
}

SortKey Translator::sort_key(const Expression::SortOrder& order) {
  return {expr(order.child()), order.direction() != Expression::SortOrder::SORT_DIRECTION_DESCENDING,
          order.null_ordering() == Expression::SortOrder::SORT_NULLS_FIRST};
}

ExprPtr Translator::window(const Expression::Window& window, OriginPtr origin) {
  using Frame = Expression::Window::WindowFrame;
  using Kind = UnresolvedBound::Kind;
  const auto bound = [&](const Frame::FrameBoundary& boundary, Kind if_unbounded) -> UnresolvedBound {
    if (boundary.has_value()) return {Kind::kFollowing, expr(boundary.value())};
    return {boundary.has_unbounded() ? if_unbounded : Kind::kCurrentRow};
  };
  WindowSpec spec{.partition = exprs(window.partition_spec())};
  for (const auto& order : window.order_spec()) spec.order.push_back(sort_key(order));
  if (const Frame& frame = window.frame_spec(); frame.frame_type() != Frame::FRAME_TYPE_UNDEFINED) {
    spec.frame =
        frame.frame_type() == Frame::FRAME_TYPE_ROW ? WindowSpec::Frame::kRows : WindowSpec::Frame::kRange;
    spec.lower = bound(frame.lower(), Kind::kUnboundedPreceding);
    spec.upper = bound(frame.upper(), Kind::kUnboundedFollowing);
  }
  return make_expr(UnresolvedWindow{expr(window.window_function()), std::move(spec)}, {}, true,
                   std::move(origin));
}

ExprPtr Translator::subquery(const proto::SubqueryExpression& subquery) {
  using Message = proto::SubqueryExpression;
  // Out of reach while it is translated, so that a plan cannot hold itself.
  auto reference = references_.extract(subquery.plan_id());
  if (!reference) throw invalid_plan(str_cat("The subquery ", subquery.plan_id(), " was not sent."));
  const PlanPtr inner = plan(*reference.mapped());
  references_.insert(std::move(reference));
  if (subquery.subquery_type() == Message::SUBQUERY_TYPE_TABLE_ARG)
    return table_argument(inner, subquery.table_arg_options());

  SubqueryKind kind = SubqueryKind::kScalar;
  if (subquery.subquery_type() == Message::SUBQUERY_TYPE_EXISTS) kind = SubqueryKind::kExists;
  if (subquery.subquery_type() == Message::SUBQUERY_TYPE_IN) kind = SubqueryKind::kIn;
  return make_expr(UnresolvedSubquery{kind, inner, exprs(subquery.in_subquery_values())});
}
}  // namespace skiff
