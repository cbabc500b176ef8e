#include "analyzer/column_names.h"

#include <algorithm>
#include <functional>
#include <span>

#include "analyzer/collated_names.h"
#include "analyzer/default_arguments.h"
#include "casts/coercion.h"
#include "errors/str_cat.h"
#include "plan/calls.h"
#include "plan/unresolved_builders.h"
#include "plan/unresolved_expressions.h"
#include "types/collation.h"
#include "types/decimal.h"
#include "types/real_text.h"
#include "types/text_cursor.h"
#include "types/value_text.h"

namespace skiff {
namespace {
/// Whether `word` is in a list that has a space before and after each word.
bool listed(std::string_view list, std::string_view word) { return list.contains(str_cat(' ', word, ' ')); }

constexpr std::string_view kInfix = " + - * / % div & | ^ = < <= > >= <=> << >> >>> ";
constexpr std::string_view kUpperCase =
    " acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh cot csc degrees e exp expm1 floor hypot "
    "log10 log1p log2"
    " pi radians sec signum sin sinh sqrt tan tanh power rank dense_rank percent_rank rlike regexp "
    "regexp_like spark_partition_id ";
constexpr std::string_view kCastFunctions =
    " boolean tinyint smallint int bigint float double decimal string binary date timestamp time ";

class Speller {
 public:
  Speller(const Spellings& spellings, const SqlSettings& settings)
      : spellings_(spellings), settings_(settings) {}

  std::string spell(const ExprPtr& expr) const {
    if (const auto known = spellings_.texts.find(expr.get()); known != spellings_.texts.end())
      return known->second;
    if (const auto* extract = expr->as<UnresolvedExtract>()) {
      const bool field =
          type_of(extract->key).is(TypeId::kString) && !type_of(extract->child).is(TypeId::kMap);
      return spell(extract->child) + (field ? '.' + spell(extract->key) : '[' + spell(extract->key) + ']');
    }
    if (const auto* literal = expr->as<Literal>()) {
      const bool defaulted = expr->type == TypeId::kString && !literal->value.is_null();
      return spell_value(
          defaulted ? Value::of_bytes(Type::string(settings_.default_collation), literal->value.bytes())
                    : literal->value);
    }
    if (const auto* call = expr->as<UnresolvedCall>())
      return ascii_lower(call->name) == "from_json" && type_of(expr).is(TypeId::kMap)
                 ? "entries"
                 : spell_call(with_collated_literals(
                       *call, [&](const ExprPtr& argument) { return type_of(argument); }));
    if (const auto* cast = expr->as<UnresolvedCast>(); cast && cast->target.is_nested())
      return spell(cast->child);
    if (const auto* cast = expr->as<UnresolvedCast>())
      return str_cat(cast->mode == UnresolvedCast::Mode::kTry ? "TRY_CAST(" : "CAST(", spell(cast->child),
                     " AS ", cast->target.sql(), ')');
    if (const auto* alias = expr->as<UnresolvedAlias>())
      return str_cat(spell(alias->child), " AS ", quote_if_needed(alias->names[0]));
    if (const auto* window = expr->as<UnresolvedWindow>()) return spell_window(*window);
    if (const auto* lambda = expr->as<UnresolvedLambda>()) {
      return str_cat(
          "lambdafunction(", spell(lambda->body),
          str_join(lambda->parameters, "", [](const std::string&) { return ", namedlambdavariable()"; }),
          ')');
    }
    return "1";  // The star of `count(*)`.
  }

  std::string spell_subquery(const UnresolvedSubquery& subquery, const std::string& outer_names) const {
    if (subquery.kind != SubqueryKind::kIn)
      return str_cat(subquery.kind == SubqueryKind::kScalar ? "scalarsubquery(" : "exists(", outer_names,
                     ')');
    return str_cat('(', subquery.values.size() == 1 ? spell(subquery.values[0]) : spell_row(subquery.values),
                   " IN (listquery(", outer_names, ")))");
  }

 private:
  Type type_of(const ExprPtr& expr) const {
    const auto known = spellings_.types.find(expr.get());
    return known == spellings_.types.end() ? expr->type : known->second;
  }

  std::string spell_row(const Exprs& fields) const {
    size_t position = 0;
    const auto spell_field = [&](const ExprPtr& field) {
      std::string name = str_cat("col", ++position);
      if (const auto* column = field->as<UnresolvedName>()) name = column->parts.back();
      const auto* alias = field->as<UnresolvedAlias>();
      return str_cat(alias ? alias->names[0] : name, ", ", spell(alias ? alias->child : field));
    };
    return "named_struct(" + str_join(fields, ", ", spell_field) + ')';
  }

  /// A decimal literal that is ordered against an integer is named by the integer that it rounds to.
  std::string spell_operand(const ExprPtr& operand, const ExprPtr& other, Rounding rounding,
                            const std::string& name) const {
    const auto* literal = operand->type.is(TypeId::kDecimal) ? operand->as<Literal>() : nullptr;
    if (!literal || literal->value.is_null() || !type_of(other).is_integral() || !listed(" < <= > >= ", name))
      return spell(operand);
    const Int128 whole =
        shift_decimal(literal->value.integer(), -operand->type.scale(), rounding).value_or(0);
    return whole == static_cast<int64_t>(whole) ? format_decimal(whole, 0) : spell(operand);
  }

  /// Spark rewrites arithmetic on dates and intervals before it names it.
  std::string spell_infix(const std::string& name, ExprPtr left, ExprPtr right) const {
    const auto is_interval = [&](const ExprPtr& expr) {
      return is_ansi_interval(type_of(expr)) || type_of(expr).is(TypeId::kCalendarInterval);
    };
    const auto is_instant = [&](const ExprPtr& expr) {
      return is_datetime(type_of(expr)) || type_of(expr).is(TypeId::kString) ||
             type_of(expr).is(TypeId::kTime);
    };
    if ((name == "*" && is_interval(right)) ||
        (name == "+" && is_instant(right) &&
         (is_interval(left) || type_of(right).is(TypeId::kDate) || type_of(right).is(TypeId::kTime) ||
          type_of(left).is(TypeId::kNull))))
      std::swap(left, right);
    const std::string first =
        spell_operand(left, right, name == ">=" || name == "<" ? Rounding::kFloor : Rounding::kCeiling, name);
    const std::string second =
        spell_operand(right, left, name == ">" || name == "<=" ? Rounding::kFloor : Rounding::kCeiling, name);
    const std::string plain = str_cat(first, ' ', name, ' ', second);
    if (name == "-" && (type_of(left).is(TypeId::kTime) || type_of(right).is(TypeId::kTime))) return plain;
    if ((name != "+" && name != "-") || !is_instant(left)) return '(' + plain + ')';
    const bool date = type_of(left).is(TypeId::kDate);
    if (date && type_of(right).is_integral())
      return str_cat(name == "+" ? "date_add(" : "date_sub(", first, ", ", second, ')');
    if (date && type_of(right) == Type::interval(IntervalField::kDay, IntervalField::kDay)) {
      const std::string days = "extractansiintervaldays(" + second + ')';
      return str_cat("date_add(", first, ", ", name == "+" ? days : "(- " + days + ')', ')');
    }
    const bool null_interval =
        name == "+" && type_of(right).is(TypeId::kNull) && !type_of(left).is(TypeId::kString);
    return is_interval(right) || null_interval ? plain : '(' + plain + ')';
  }

  std::string spell_list(std::span<const ExprPtr> exprs, std::string_view separator = ", ") const {
    return str_join(exprs, separator, [&](const ExprPtr& expr) { return spell(expr); });
  }

  std::string spell_value(const Value& value) const {
    const Type& type = value.type();
    if (value.is_null()) return "NULL";
    if (type.is(TypeId::kString) && !is_collated(type)) return value.bytes();
    if (type.is(TypeId::kFloat)) return format_real(static_cast<float>(value.real()));
    if (type.is(TypeId::kDouble)) return format_real(value.real());
    if (type.is_numeric()) return format_decimal_scientific(value.integer(), type.scale());
    return to_sql(value, TimeZone::named(settings_.time_zone));
  }

  std::string spell_case(const Exprs& parts) const {
    std::string text = "CASE";
    for (size_t i = 0; i + 1 < parts.size(); i += 2)
      text += str_cat(" WHEN ", spell(parts[i]), " THEN ", spell(parts[i + 1]));
    return str_cat(text, parts.size() % 2 == 1 ? " ELSE " + spell(parts.back()) : "", " END");
  }

  /// Empty for a function that is spelled as a call.
  std::string spell_operator(const std::string& name, const Exprs& operands) const {
    if (listed(kInfix, name) && operands.size() == 2) return spell_infix(name, operands[0], operands[1]);
    if (name == "(row)") return spell_row(operands);
    if (name == "(shown as)") return spell(operands[1]);

    if (name == "==") return spell_operator("=", operands);
    if (name == "!=" || name == "<>") return "(NOT " + spell_operator("=", operands) + ')';
    if (name == "and" || name == "or") {
      std::string text = std::string(operands.size() - 1, '(') + spell(operands[0]);
      for (size_t i = 1; i < operands.size(); ++i)
        text += str_cat(' ', ascii_upper(name), ' ', spell(operands[i]), ')');
      return text;
    }
    if (name == "not" || name == "!") return "(NOT " + spell(operands[0]) + ')';
    if (name == "unary-" || name == "positive")
      return str_cat(name == "positive" ? "(+ " : "(- ", spell(operands[0]), ')');
    if (name == "~") return '~' + spell(operands[0]);
    if (name == "isnull" || name == "isnotnull")
      return str_cat('(', spell(operands[0]), name == "isnull" ? " IS NULL)" : " IS NOT NULL)");
    if (name == "in")
      return str_cat('(', spell(operands[0]), " IN (", spell_list(std::span(operands).subspan(1)), "))");
    if (name == "like") {
      return str_cat(spell(operands[0]), " LIKE ", spell(operands[1]),
                     operands.size() > 2 ? " ESCAPE '" + spell(operands[2]) + '\'' : "");
    }
    if (name == "update_fields")
      return str_cat(name, '(', spell(operands[0]),
                     operands.size() > 2 ? ", WithField(" + spell(operands[2]) + "))" : ", dropfield())");
    if (name == "when") return spell_case(operands);
    if (name == "if") return "(IF(" + spell_list(operands) + "))";
    if (name == "extract" || name == "datepart") return name + '(' + spell_list(operands, " FROM ") + ')';
    if (name == "assert_true" && operands.size() == 1)
      return str_cat(name, '(', spell(operands[0]), ", '", spell(operands[0]), "' is not true!)");
    if (listed(" trim ltrim rtrim ", name) && operands.size() == 2) {
      const std::string_view ends = name == "ltrim" ? "LEADING " : "TRAILING ";
      return str_cat("TRIM(", name == "trim" ? "BOTH " : ends, spell_list(operands, " FROM "), ')');
    }
    if (name == "log") return str_cat(operands.size() == 1 ? "LOG(E(), " : "LOG(", spell_list(operands), ')');
    return {};
  }

  std::string spell_order(const SortKeys& keys) const {
    return "ORDER BY " + str_join(keys, ", ", [&](const SortKey& key) {
             return str_cat(spell(key.expr), key.ascending ? " ASC" : " DESC",
                            key.nulls_first ? " NULLS FIRST" : " NULLS LAST");
           });
  }

  /// Spark names a `mode` by the opposite direction.
  std::string spell_within_group(const std::string& name, const SortKeys& keys) const {
    if (name == "listagg") return " WITHIN GROUP (" + spell_order(keys) + ')';
    return str_cat(" WITHIN GROUP (ORDER BY ", spell(keys[0].expr),
                   keys[0].ascending == (name == "mode") ? " DESC)" : ")");
  }

  /// The call that Spark turns this one into before it names it, if any.
  std::optional<UnresolvedCall> renamed(const std::string& name, UnresolvedCall call) const {
    Exprs& arguments = call.arguments;
    if (name == "current_database") return UnresolvedCall{"current_schema", {}};
    if (name == "mode" && arguments.size() == 2) {
      if (ascii_lower(spell(arguments[1])) == "true") call.within_group = {{arguments[0], true}};
      arguments.resize(call.within_group.empty() ? 1 : 0);
      return call;
    }
    if (name == "convert_timezone" && arguments.size() == 2) {
      arguments.insert(arguments.begin(), call_of("current_timezone", {}));
      return call;
    }
    if (name == "time_bucket" && arguments.size() == 2) {
      const Type type =
          type_of(arguments[1]).is(TypeId::kTimestampNtz) ? TypeId::kTimestampNtz : TypeId::kTimestamp;
      arguments.push_back(make_literal(Value::of_integer(
          type, type.is(TypeId::kTimestamp) ? TimeZone::named(settings_.time_zone).to_utc(0) : 0)));
      return call;
    }
    if ((name != "to_char" && name != "to_varchar") || arguments.size() == 1) return std::nullopt;
    const Type input = type_of(arguments[0]);
    if (is_datetime(input) || input.is(TypeId::kTime)) return UnresolvedCall{"date_format", arguments};
    if (!input.is(TypeId::kBinary))
      return name == "to_char" ? std::nullopt : std::optional(UnresolvedCall{"to_char", arguments});
    const std::string format = ascii_lower(trim_blanks(spell(arguments[1])));
    if (name == "to_char" && format == "utf-8") return UnresolvedCall{"decode", arguments};
    return UnresolvedCall{name == "to_char" ? format : name, {arguments[0]}};
  }

  /// A plain value in a lambda's place is named as a lambda, and so are the lambdas that a call leaves out.
  std::string spell_arguments(const std::string& name, std::span<const ExprPtr> arguments) const {
    const std::string variable = "namedlambdavariable()";
    std::string text;
    for (size_t i = 0; i < arguments.size(); ++i) {
      const size_t parameters = arguments[i]->is<UnresolvedLambda>() ? 0 : lambda_parameter_count(name, i);
      text += str_cat(i > 0 ? ", " : "", parameters > 0 ? "lambdafunction(" : "", spell(arguments[i]));
      for (size_t j = 0; j < parameters; ++j) text += str_cat(", ", variable, j + 1 == parameters ? ")" : "");
    }
    if (listed(" aggregate reduce ", name) && arguments.size() == 3)
      text += str_cat(", lambdafunction(", variable, ", ", variable, ')');
    if (name != "array_sort" || arguments.size() != 1) return text;
    const std::string null = '(' + variable + " IS NULL)";
    return str_cat(text, ", lambdafunction((IF((", null, " AND ", null, "), 0, (IF(", null, ", 1, (IF(", null,
                   ", -1, (IF((", variable, " < ", variable, "), -1, (IF((", variable, " > ", variable,
                   "), 1, 0)))))))))), ", variable, ", ", variable, ')');
  }

  std::string spell_call(const UnresolvedCall& call) const {
    std::string name = ascii_lower(call.name);
    if (call.ignore_nulls.value_or(false) && listed(" first_value last_value ", name))
      name.erase(name.find('_'));
    if (name == "array_agg") name = "collect_list";
    if (name == "string_agg" && !call.within_group.empty()) name = "listagg";
    if (name == "random") name = "rand";
    if (name == "dateadd") name = "date_add";
    if (const auto other = renamed(name, call)) return spell_call(*other);
    if (name == "try_to_time") return "try_to_time(to_time(" + spell_list(call.arguments) + "))";
    if (name == "semi_structured_extract") name = "variant_get";
    if (name == "collate")
      return str_cat("collate(", spell(call.arguments[0]), ", ",
                     Speller(spellings_, {}).spell(call.arguments[1]), ')');
    if (name.ends_with("variant_get"))
      return name + '(' + spell_list(std::span(call.arguments).first(2)) + ')';
    if (name == "make_timestamp_ltz" && call.arguments.size() <= 3) name = "make_timestamp";
    if (name == "uuid") return "uuid()";
    if (listed(kCastFunctions, name)) return spell(call.arguments[0]);
    if (std::string text = spell_operator(name, call.arguments); !text.empty()) return text;
    std::span<const ExprPtr> arguments = call.arguments;
    if (listed(
            " first last first_value last_value any_value shuffle approx_count_distinct from_json to_json "
            "from_avro to_avro from_csv to_csv schema_of_csv from_xml to_xml schema_of_xml schema_of_json  ",
            name))
      arguments = arguments.first(1);
    const bool upper = listed(kUpperCase, name) && !(listed(" ceil floor ", name) && arguments.size() == 2);
    if (name == "nth_value" || name == "ilike")
      arguments = arguments.first(std::min<size_t>(2, arguments.size()));
    if (listed(" rank dense_rank percent_rank ", name)) arguments = {};
    if (name == "try_make_timestamp") arguments = arguments.first(std::min<size_t>(6, arguments.size()));
    if (name == "lag" || name == "lead") arguments = arguments.first(std::min<size_t>(3, arguments.size()));
    std::string text = str_cat(upper ? ascii_upper(name) : name, call.distinct ? "(DISTINCT " : "(",
                               spell_arguments(name, arguments));
    const bool pads_bytes =
        listed(" lpad rpad ", name) && arguments.size() == 2 && type_of(arguments[0]).is(TypeId::kBinary);
    text += pads_bytes ? ", X'00'" : spell_default_arguments(name, arguments.size());
    text += ')';
    if (name == "nth_value" && call.ignore_nulls.value_or(false)) text += " ignore nulls";
    if (!call.within_group.empty()) text += spell_within_group(name, call.within_group);
    return call.filter ? str_cat(text, " FILTER (WHERE ", spell(call.filter), ')') : text;
  }

  std::string spell_bound(const UnresolvedBound& bound, const WindowSpec& spec) const {
    using enum UnresolvedBound::Kind;
    // An offset that is cast to the key's type is no longer seen to be negative.
    if (bound.kind == kPreceding && spec.frame == WindowSpec::Frame::kRange &&
        type_of(spec.order[0].expr).is_numeric() && type_of(spec.order[0].expr) != type_of(bound.offset))
      return "(- " + spell(bound.offset) + ") FOLLOWING";
    if (bound.kind == kCurrentRow) return "CURRENT ROW";
    return (bound.offset ? spell(bound.offset) : "UNBOUNDED") +
           (bound.kind < kCurrentRow ? " PRECEDING" : " FOLLOWING");
  }

  std::string spell_frame(const UnresolvedWindow& window) const {
    const WindowSpec& spec = window.spec;
    if (spec.frame != WindowSpec::Frame::kDefault) {
      return str_cat(spec.frame == WindowSpec::Frame::kRows ? "ROWS" : "RANGE", " BETWEEN ",
                     spell_bound(spec.lower, spec), " AND ", spell_bound(spec.upper, spec));
    }
    const UnresolvedCall python;
    const UnresolvedCall& call =
        window.function->is<UnresolvedCall>() ? *window.function->as<UnresolvedCall>() : python;
    const std::string name = ascii_lower(call.name);
    if (name == "lag" || name == "lead") {
      const std::string bound = str_cat(
          name == "lag" ? "-" : "", call.arguments.size() > 1 ? spell(call.arguments[1]) : "1", " FOLLOWING");
      return str_cat("ROWS BETWEEN ", bound, " AND ", bound);
    }
    if (spec.order.empty()) return "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING";
    return str_cat(listed(" row_number rank dense_rank percent_rank ntile ", name) ? "ROWS" : "RANGE",
                   " BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW");
  }

  std::string spell_window(const UnresolvedWindow& window) const {
    const WindowSpec& spec = window.spec;
    std::string text = spell(window.function) + " OVER (";
    if (!spec.partition.empty()) text += "PARTITION BY " + spell_list(spec.partition) + ' ';
    if (!spec.order.empty()) text += spell_order(spec.order) + ' ';
    return text + spell_frame(window) + ')';
  }

  const Spellings& spellings_;
  const SqlSettings& settings_;
};

/// The column or field that an expression is, or is a cast of.
const UnresolvedName* named_source(const ExprPtr& expr) {
  if (const auto* cast = expr->as<UnresolvedCast>()) return cast->child->as<UnresolvedName>();
  const auto* call = expr->as<UnresolvedCall>();
  if (call && listed(kCastFunctions, ascii_lower(call->name)))
    return call->arguments[0]->as<UnresolvedName>();
  return expr->as<UnresolvedName>();
}
}  // namespace

std::string subquery_name(const UnresolvedSubquery& subquery, const std::vector<std::string>& outer_names,
                          const Spellings& spellings, const SqlSettings& settings) {
  return Speller(spellings, settings).spell_subquery(subquery, str_join(outer_names, ", ", std::identity()));
}

std::string spell(const ExprPtr& expr, const Spellings& spellings, const SqlSettings& settings) {
  return Speller(spellings, settings).spell(expr);
}

std::string column_name(const ExprPtr& expr, const Spellings& spellings, const SqlSettings& settings) {
  std::string text = Speller(spellings, settings).spell(expr);
  for (ExprPtr inner = expr; inner->is<UnresolvedCast>();) {
    inner = inner->as<UnresolvedCast>()->child;
    if (const auto* alias = inner->as<UnresolvedAlias>()) return alias->names[0];
  }
  const UnresolvedName* name = named_source(expr);
  if (name && ascii_lower(name->parts[0]) == "grouping__id") return name->parts[0];
  if (!name || text.ends_with("()")) return text;
  // A cast keeps the name of a column, but not of a field.
  return expr->is<UnresolvedName>() || !text.contains('.' + name->parts.back()) ? name->parts.back() : text;
}
}  // namespace skiff
