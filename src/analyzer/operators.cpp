#include "analyzer/operators.h"

#include <algorithm>
#include <map>

#include "analyzer/pending.h"
#include "analyzer/structs.h"
#include "analyzer/time_windows.h"
#include "eval/fold.h"
#include "functions/scalar.h"
#include "plan/calls.h"
#include "plan/collations.h"
#include "sql/parser.h"
#include "types/collation.h"
#include "types/text_cursor.h"
#include "types/type_json.h"

namespace skiff {
namespace {
using enum TypeId;

/// One call to be lowered.
struct Lowering {
  std::string_view name;
  Exprs arguments;
  const SqlSettings& settings;
  const OriginPtr& origin;

  ExprPtr cast(const ExprPtr& expr, const Type& type) const { return coerce(expr, type, settings, origin); }
  ExprPtr call(std::string_view function, Exprs inputs) const {
    return make_scalar_call(function, std::move(inputs), settings, origin);
  }

  ExprPtr boolean(const ExprPtr& expr, std::string_view sub_condition = "UNEXPECTED_INPUT_TYPE") const {
    if (!can_cast_implicitly(expr->type, kBoolean, settings.ansi))
      throw_mismatch(name, sub_condition, str_cat("it needs a boolean, not ", expr->type.sql()));
    return cast(expr, kBoolean);
  }

  Exprs booleans() const {
    const bool alike =
        std::ranges::all_of(arguments, [&](const ExprPtr& term) { return term->type == arguments[0]->type; });
    Exprs terms;
    for (const ExprPtr& term : arguments)
      terms.push_back(boolean(term, alike ? "BINARY_OP_WRONG_TYPE" : "BINARY_OP_DIFF_TYPES"));
    return terms;
  }

  /// Casts all of `exprs` to the type that they have in common.
  Type unify(Exprs& exprs) const {
    unify_collations(exprs);
    std::vector<Type> types;
    for (const ExprPtr& expr : exprs) types.push_back(expr->type);
    const Type type = common_type_of({name, {}, settings}, types);
    for (ExprPtr& expr : exprs) expr = cast(expr, type);
    return type;
  }

  ExprPtr compare(CompareOp op, ExprPtr left, ExprPtr right) const {
    narrow_integer_literals(left, right);
    unify_compared(left, right);
    std::optional<Type> type = comparison_type(left->type, right->type, settings.ansi);
    const bool equality =
        op == CompareOp::kEqual || op == CompareOp::kNotEqual || op == CompareOp::kNullSafeEqual;
    if (equality && !settings.ansi && left->type.is(kBoolean) && right->type.is_numeric()) type = right->type;
    if (equality && !settings.ansi && right->type.is(kBoolean) && left->type.is_numeric()) type = left->type;
    if (!type)
      throw_mismatch(name, "BINARY_OP_DIFF_TYPES",
                     str_cat("it cannot compare ", left->type.sql(), " with ", right->type.sql()));
    require_orderable(name, *type);
    if (!left->type.same_shape(*type)) left = cast(left, *type);
    if (!right->type.same_shape(*type)) right = cast(right, *type);
    return make_compare(op, std::move(left), std::move(right));
  }

  ExprPtr choose(const Exprs& conditions, Exprs results) const {
    Exprs tests;
    for (const ExprPtr& condition : conditions) tests.push_back(boolean(condition));
    if (results.size() == tests.size()) results.push_back(make_literal(Value()));
    const Type type = unify(results);
    return make_case(std::move(tests), std::move(results), type);
  }

  ExprPtr coalesce(Exprs choices) const {
    const Type type = unify(choices);
    return make_coalesce(std::move(choices), type);
  }

  ExprPtr null_if(const ExprPtr& other) const {
    return choose({compare(CompareOp::kEqual, arguments[0], other)}, {make_literal(Value()), arguments[0]});
  }
};

template <CompareOp kOp>
ExprPtr lower_comparison(const Lowering& call) {
  return call.compare(kOp, call.arguments[0], call.arguments[1]);
}

ExprPtr lower_when(const Lowering& call) {
  Exprs conditions;
  Exprs results;
  for (size_t i = 0; i < call.arguments.size(); ++i)
    (i % 2 == 0 && i + 1 < call.arguments.size() ? conditions : results).push_back(call.arguments[i]);
  return call.choose(conditions, std::move(results));
}

ExprPtr lower_in(const Lowering& call) {
  Exprs all = call.arguments;
  if (all.size() == 1) return make_literal(Value::of_boolean(false));
  unify_compared(all);
  if (!std::ranges::all_of(all, [&](const ExprPtr& item) { return item->type.same_shape(all[0]->type); }))
    call.unify(all);
  require_orderable("in", all[0]->type);
  return make_in_list(all[0], {all.begin() + 1, all.end()});
}

ExprPtr lower_between(const Lowering& call) {
  return make_and({call.compare(CompareOp::kGreaterEqual, call.arguments[0], call.arguments[1]),
                   call.compare(CompareOp::kLessEqual, call.arguments[0], call.arguments[2])});
}

ExprPtr lower_ilike(const Lowering& call) {
  Exprs arguments = call.arguments;
  for (size_t i = 0; i < 2; ++i) arguments[i] = call.call("lower", {arguments[i]});
  return call.call("like", std::move(arguments));
}

ExprPtr lower_assert_true(const Lowering& call) {
  const ExprPtr message = call.arguments.size() > 1
                              ? call.arguments[1]
                              : make_literal(Value::of_string("An assertion is not true."));
  return call.choose({call.arguments[0]}, {make_literal(Value()), call.call("raise_error", {message})});
}

ExprPtr lower_grouping(const Lowering& call) {
  const bool whole_id = call.name == "grouping_id";
  return make_expr(PendingGrouping{call.arguments, whole_id}, whole_id ? kLong : kByte, false, call.origin);
}

/// The arguments are the struct, the field's path as an array literal, and a value unless it is dropped.
ExprPtr lower_update_fields(const Lowering& call) {
  const auto* literal = call.arguments[1]->as<Literal>();
  if (!literal || literal->value.items().empty())
    throw_mismatch(call.name, "NON_FOLDABLE_INPUT", "it needs a field's path");
  NameParts path;
  for (const Value& part : literal->value.items()) path.push_back(part.bytes());
  return update_field(call.arguments[0], path, call.arguments.size() > 2 ? call.arguments[2] : nullptr,
                      call.settings);
}

/// Spark reads DDL as a type and then as columns, and reports why the first failed.
Type parse_schema_argument(std::string_view text, const SqlSettings& settings) try {
  return parse_type(text, settings);
} catch (const SparkError& error) {
  if (error.condition() != "UNSUPPORTED_DATATYPE" || text.find(' ') >= text.find_first_of("<(")) throw;
  throw SparkError(ErrorKind::kParse, "PARSE_SYNTAX_ERROR", error.message());
}

/// A function cannot parse DDL, so it is given the type in its argument at `kIndex` as JSON.
template <size_t kIndex>
ExprPtr lower_with_schema(const Lowering& call) {
  Exprs arguments = call.arguments;
  if (arguments.size() <= kIndex) return call.call(call.name, std::move(arguments));
  ExprPtr& written = arguments[kIndex];
  const bool constant = written->type.is(kString) && !has_pending(written) && is_foldable(written);
  const Value schema = constant ? evaluate_constant(written) : Value();
  if (schema.is_null())
    throw_analysis("INVALID_SCHEMA.NON_STRING_LITERAL",
                   str_cat("The schema of `", call.name, "` must be a constant string."));
  const std::string_view text = trim_blanks(schema.bytes());
  const bool json = text.starts_with('{') || text.starts_with('"');
  written = make_literal(
      Value::of_string(json ? schema.bytes() : type_to_json(parse_schema_argument(text, call.settings))));
  return call.call(call.name, std::move(arguments));
}

ExprPtr lower_variant_extraction(const Lowering& call) {
  if (!call.arguments[0]->type.is(kVariant))
    throw_analysis("COLUMN_IS_NOT_VARIANT_TYPE",
                   str_cat("`:` reads from a variant, not from ", call.arguments[0]->type.sql(), '.'));
  return call.call("variant_get", call.arguments);
}

/// With more than two arguments it is Oracle's: a value, pairs of a match and its result, and a default.
ExprPtr lower_decode(const Lowering& call) {
  const Exprs& all = call.arguments;
  if (all.size() == 2) return call.call("decode", all);
  Exprs conditions;
  Exprs results;
  for (size_t i = 1; i < all.size(); ++i) {
    if (i % 2 == 1 && i + 1 < all.size()) {
      conditions.push_back(call.compare(CompareOp::kNullSafeEqual, all[0], all[i]));
    } else {
      results.push_back(all[i]);
    }
  }
  if (results.size() == conditions.size()) results.push_back(make_literal(Value(kString)));
  return call.choose(conditions, std::move(results));
}

/// A null start finds nothing, whatever the strings.
ExprPtr lower_locate(const Lowering& call) {
  ExprPtr position = call.call(call.name, call.arguments);
  if (call.arguments.size() < 3 || !call.arguments[2]->nullable) return position;
  return call.choose({make_is_null(call.arguments[2])}, {make_literal(Value::of_int(0)), position});
}

ExprPtr lower_nanvl(const Lowering& call) {
  const ExprPtr& other = call.arguments[1];
  const Type type = call.arguments[0]->type.is(kFloat) && (other->type.is(kFloat) || other->type.is(kNull))
                        ? kFloat
                        : kDouble;
  if (!can_cast_implicitly(other->type, type, call.settings.ansi))
    throw_mismatch(call.name, "UNEXPECTED_INPUT_TYPE", "it takes numbers");
  const ExprPtr test = call.call("isnan", {call.arguments[0]});
  return call.choose({test}, {call.cast(other, type), call.cast(call.arguments[0], type)});
}

ExprPtr lower_uniform(const Lowering& call) {
  const Type& low = call.arguments[0]->type;
  const Type& high = call.arguments[1]->type;
  for (const ExprPtr& argument : call.arguments) {
    if (!argument->type.is_numeric() && !argument->type.is(kNull))
      throw_mismatch(call.name, "UNEXPECTED_INPUT_TYPE", "it takes numbers");
    if (has_pending(argument) || !is_foldable(argument))
      throw_mismatch(call.name, "NON_FOLDABLE_INPUT", "it takes constants");
  }
  if (low.is(kNull) || high.is(kNull)) return make_literal(Value(kDouble));
  const auto rank = [](const Type& type) { return type.is(kDecimal) ? kLong : type.id(); };
  const bool low_decides = low.is(kDecimal) && !high.is_floating()
                               ? !high.is(kDecimal) || decimal_holds(low, high)
                               : rank(low) > rank(high);
  const ExprPtr start = call.cast(call.arguments[0], kDouble);
  const ExprPtr span = call.call("-", {call.cast(call.arguments[1], kDouble), start});
  const ExprPtr fraction = call.call("rand", {call.arguments.begin() + 2, call.arguments.end()});
  const ExprPtr value =
      call.cast(call.call("+", {start, call.call("*", {span, fraction})}), low_decides ? low : high);
  return make_expr(Coalesce{{value}}, value->type, start->nullable || span->nullable);
}

[[noreturn]] ExprPtr refuse_reflection(const Lowering& call) {
  throw SparkError(ErrorKind::kUnsupportedOperation, "UNSUPPORTED_FEATURE",
                   str_cat('`', call.name, "` calls a Java method, and Skiff has no JVM."));
}

[[noreturn]] ExprPtr refuse_function(const Lowering& call) {
  throw unsupported(str_cat("the function `", call.name, '`'));
}

// Where a relation is in reach, file_reads.cpp has replaced these calls.
ExprPtr no_file_name(const Lowering& /*call*/) { return make_literal(Value::of_string("")); }
ExprPtr no_file_block(const Lowering& /*call*/) { return make_literal(Value::of_long(-1)); }

struct LoweredFunction {
  size_t min_arguments;
  size_t max_arguments;
  ExprPtr (*lower)(const Lowering&);
};

const std::map<std::string_view, LoweredFunction>& lowered_functions() {
  using enum CompareOp;
  using In = const Lowering&;
  constexpr size_t kAny = FunctionEntry::kAnyNumber;
  constexpr auto kFirstNotNull = [](In call) { return call.coalesce(call.arguments); };
  constexpr auto kNegation = [](In call) { return make_not(call.boolean(call.arguments[0])); };
  static const std::map<std::string_view, LoweredFunction> kFunctions = {
      {"=", {2, 2, lower_comparison<kEqual>}},
      {"==", {2, 2, lower_comparison<kEqual>}},
      {"!=", {2, 2, lower_comparison<kNotEqual>}},
      {"<>", {2, 2, lower_comparison<kNotEqual>}},
      {"<", {2, 2, lower_comparison<kLess>}},
      {"<=", {2, 2, lower_comparison<kLessEqual>}},
      {">", {2, 2, lower_comparison<kGreater>}},
      {">=", {2, 2, lower_comparison<kGreaterEqual>}},
      {"<=>", {2, 2, lower_comparison<kNullSafeEqual>}},
      {"equal_null", {2, 2, lower_comparison<kNullSafeEqual>}},
      {"and", {2, kAny, [](In call) { return make_and(call.booleans()); }}},
      {"or", {2, kAny, [](In call) { return make_or(call.booleans()); }}},
      {"not", {1, 1, kNegation}},
      {"!", {1, 1, kNegation}},
      {"isnull", {1, 1, [](In call) { return make_is_null(call.arguments[0]); }}},
      {"isnotnull", {1, 1, [](In call) { return make_not(make_is_null(call.arguments[0])); }}},
      {"in", {1, kAny, lower_in}},
      {"between", {3, 3, lower_between}},
      {"ilike", {2, 3, lower_ilike}},
      {"when", {2, kAny, lower_when}},
      {"if", {3, 3, lower_when}},
      {"coalesce", {1, kAny, kFirstNotNull}},
      {"nvl", {2, 2, kFirstNotNull}},
      {"ifnull", {2, 2, kFirstNotNull}},
      {"nvl2",
       {3, 3,
        [](In call) {
          return call.choose({make_not(make_is_null(call.arguments[0]))},
                             {call.arguments[1], call.arguments[2]});
        }}},
      {"nullif", {2, 2, [](In call) { return call.null_if(call.arguments[1]); }}},
      {"nullifzero", {1, 1, [](In call) { return call.null_if(make_literal(Value::of_int(0))); }}},
      {"zeroifnull",
       {1, 1, [](In call) { return call.coalesce({call.arguments[0], make_literal(Value::of_int(0))}); }}},
      {"typeof",
       {1, 1,
        [](In call) {
          return recollate(make_literal(Value::of_string(call.arguments[0]->type.name())),
                           call.settings.default_collation);
        }}},
      {"decode", {2, kAny, lower_decode}},
      {"locate", {2, 3, lower_locate}},
      {"position", {2, 3, lower_locate}},
      {"nanvl", {2, 2, lower_nanvl}},
      {"uniform", {2, 3, lower_uniform}},
      {"window_time", {1, 1, [](In call) { return make_window_time(call.arguments[0], call.settings); }}},
      {"java_method", {0, kAny, refuse_reflection}},
      {"reflect", {0, kAny, refuse_reflection}},
      {"try_reflect", {0, kAny, refuse_reflection}},
      {"measure", {0, kAny, refuse_function}},
      {"input_file_name", {0, 0, no_file_name}},
      {"input_file_block_start", {0, 0, no_file_block}},
      {"input_file_block_length", {0, 0, no_file_block}},
      {"assert_true", {1, 2, lower_assert_true}},
      {"update_fields", {2, 3, lower_update_fields}},
      {"from_json", {2, 3, lower_with_schema<1>}},
      {"from_csv", {2, 3, lower_with_schema<1>}},
      {"from_xml", {2, 3, lower_with_schema<1>}},
      {"variant_get", {2, 3, lower_with_schema<2>}},
      {"try_variant_get", {2, 3, lower_with_schema<2>}},
      {"semi_structured_extract", {2, 2, lower_variant_extraction}},
      {"grouping", {1, 1, lower_grouping}},
      {"grouping_id", {0, kAny, lower_grouping}},
  };
  return kFunctions;
}

/// The type that a function such as `int(x)` casts to.
constexpr std::pair<std::string_view, TypeId> kCastFunctions[] = {
    {"boolean", kBoolean}, {"tinyint", kByte},  {"smallint", kShort}, {"int", kInt},
    {"bigint", kLong},     {"float", kFloat},   {"double", kDouble},  {"decimal", kDecimal},
    {"string", kString},   {"binary", kBinary}, {"date", kDate},      {"timestamp", kTimestamp},
    {"time", kTime}};

std::optional<Type> cast_function_type(std::string_view name) {
  for (const auto& [function, type] : kCastFunctions) {
    if (function == name) return type;
  }
  return std::nullopt;
}

ExprPtr get_named_field(const ExprPtr& child, const std::string& name, const SqlSettings& settings) {
  const Schema& fields = child->type.fields();
  const auto is_named = [&](const Field& field) { return same_name(field.name, name, settings); };
  const auto count = std::ranges::count_if(fields, is_named);
  if (count == 1) return make_get_field(child, std::ranges::find_if(fields, is_named) - fields.begin());
  throw_analysis(count == 0 ? "FIELD_NOT_FOUND" : "AMBIGUOUS_REFERENCE_TO_FIELDS",
                 str_cat(child->type.sql(), count == 0 ? " has no field" : " has several fields", " named `",
                         name, "`."),
                 {{"fieldName", '`' + name + '`'}});
}
}  // namespace

bool is_lowered(std::string_view name) {
  return lowered_functions().contains(name) || cast_function_type(name);
}

bool is_cast_function(std::string_view name) { return cast_function_type(name).has_value(); }

std::vector<std::string> lowered_names() {
  std::vector<std::string> names;
  for (const auto& [name, function] : lowered_functions()) names.emplace_back(name);
  for (const auto& [name, type] : kCastFunctions) names.emplace_back(name);
  return names;
}

ExprPtr lower_call(std::string_view name, Exprs arguments, const SqlSettings& settings,
                   const OriginPtr& origin) {
  if (std::ranges::contains(arguments, nullptr))
    throw_analysis("INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION",
                   str_cat('`', name, "` takes no lambda."));
  if (const auto type = cast_function_type(name)) {
    if (arguments.size() != 1) throw_argument_count(name, "1", arguments.size());
    return coerce(arguments[0], *type, settings, origin);
  }
  const LoweredFunction& function = lowered_functions().at(name);
  if (arguments.size() < function.min_arguments || arguments.size() > function.max_arguments)
    throw_argument_count(name, str_cat(function.min_arguments), arguments.size());
  return function.lower({name, std::move(arguments), settings, origin});
}

ExprPtr coerce(const ExprPtr& expr, const Type& type, const SqlSettings& settings, const OriginPtr& origin) {
  return make_cast(expr, type, default_cast_mode(settings), settings, origin);
}

ExprPtr require_boolean(const ExprPtr& expr, std::string_view condition, const SqlSettings& settings) {
  if (expr->type.is(kBoolean) || expr->type.is(kNull)) return coerce(expr, kBoolean, settings);
  throw_analysis(condition, str_cat("A condition must be a boolean, not ", expr->type.sql(), '.'));
}

ExprPtr make_extract(const ExprPtr& child, const ExprPtr& key, const SqlSettings& settings,
                     const OriginPtr& origin) {
  const Type& type = child->type;
  const auto* literal = key->type.is(kString) ? key->as<Literal>() : nullptr;
  if (type.is(kStruct)) {
    if (!literal)
      throw_analysis("INVALID_EXTRACT_FIELD_TYPE", "A struct's field must be named by a string literal.");
    return get_named_field(child, literal->value.bytes(), settings);
  }
  if (literal && type.is(kArray) && type.element().is(kStruct)) {
    const auto field_of_element = [&](size_t /*index*/, const Schema& parameters) {
      Attributes attributes;
      for (const Field& parameter : parameters)
        attributes.push_back(new_attribute("", parameter.type, parameter.nullable));
      const ExprPtr body = get_named_field(make_column(attributes[0]), literal->value.bytes(), settings);
      return make_expr(Lambda{attributes, body}, body->type, body->nullable);
    };
    return make_function_call({"transform", {child, nullptr}, origin, false, field_of_element}, settings);
  }
  if (type.is(kNull)) return child;
  if (type.is_nested()) return make_scalar_call("[]", {child, key}, settings, origin);
  throw_analysis("INVALID_EXTRACT_BASE_FIELD_TYPE",
                 str_cat("A value of ", type.sql(), " has no fields or elements."));
}

}  // namespace skiff
