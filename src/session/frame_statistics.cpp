#include <algorithm>
#include <limits>

#include "plan/unresolved_builders.h"
#include "plan/unresolved_plans.h"
#include "session/frame_rewrites.h"
#include "sql/parser.h"
#include "types/real_text.h"

// The part of FrameRewrites that summarizes columns.
namespace skiff {
namespace {
ExprPtr column_parsed(const std::string& name) { return make_expr(UnresolvedName{parse_column_name(name)}); }
ExprPtr real(double number) { return make_literal(Value::of_real(TypeId::kDouble, number)); }
ExprPtr text(const std::string& words) { return make_literal(Value::of_string(words)); }

PlanPtr one_row(const PlanPtr& input, const std::string& name, const ExprPtr& total) {
  return make_plan(UnresolvedSelect{input, {named(name, total)}, {Grouping::Kind::kSets}});
}

double checked_fraction(double fraction) {
  if (fraction >= 0 && fraction <= 1) return fraction;
  throw SparkError(ErrorKind::kIllegalArgument, "", "A quantile must lie between 0 and 100 percent.");
}

/// Spark takes a decimal's percentile through a double, and shows that double's digits without an exponent.
ExprPtr as_digits_of_double(const ExprPtr& decimal) {
  const ExprPtr trimmed = call_of(
      "regexp_replace", {cast_to(TypeId::kString, decimal), text(R"(\.0*$|(\.\d*[1-9])0+$)"), text("$1")});
  const ExprPtr spelled = cast_to(TypeId::kString, cast_to(TypeId::kDouble, decimal));
  return call_of("when", {call_of("contains", {spelled, text("E")}), trimmed, spelled});
}

ExprPtr statistic_of(const std::string& statistic, const Attribute& column) {
  const std::string name = ascii_lower(statistic);
  const ExprPtr value = column_named(column.name);
  const ExprPtr number = column.type.is(TypeId::kString)
                             ? make_expr(UnresolvedCast{value, TypeId::kDouble, UnresolvedCast::Mode::kTry})
                             : value;
  if (name == "count" || name == "min" || name == "max" || name == "approx_count_distinct")
    return call_of(name, {value});
  if (name == "count_distinct") return make_expr(UnresolvedCall{"count", {value}, true});
  if (name == "mean" || name == "stddev") return call_of(name, {number});
  const auto percent = name.ends_with('%') ? parse_double(name.substr(0, name.size() - 1)) : std::nullopt;
  if (percent) {
    const ExprPtr found = call_of("percentile_approx", {number, real(checked_fraction(*percent / 100))});
    return column.type.is(TypeId::kDecimal) ? as_digits_of_double(found) : found;
  }
  throw SparkError(ErrorKind::kIllegalArgument, "UNRECOGNIZED_STATISTIC",
                   str_cat("There is no statistic '", statistic, "'."));
}
}  // namespace

PlanPtr FrameRewrites::describe(const Names& names) const {
  const Names statistics{"count", "mean", "stddev", "min", "max"};
  if (names.empty()) return summary(statistics);
  Exprs subjects;
  for (const std::string& name : names) subjects.push_back(column_parsed(name));
  return FrameRewrites(statement_, make_plan(UnresolvedSelect{input_, subjects})).summary(statistics);
}

PlanPtr FrameRewrites::summary(Names statistics) const {
  if (statistics.empty()) statistics = {"count", "mean", "stddev", "min", "25%", "50%", "75%", "max"};
  // One row holds an array with a struct for each statistic, which `inline` turns into rows.
  Exprs rows;
  for (const std::string& statistic : statistics) {
    Exprs cells{named("summary", call_of("nullif", {text(statistic), text("")}))};
    for (const Attribute& column : columns_) {
      if (column.type.is_numeric() || column.type.is(TypeId::kString))
        cells.push_back(named(column.name, cast_to(TypeId::kString, statistic_of(statistic, column))));
    }
    rows.push_back(call_of("struct", std::move(cells)));
  }
  return make_plan(UnresolvedSelect{one_row(input_, "rows", call_of("array", rows)),
                                    {call_of("inline", {column_named("rows")})}});
}

ExprPtr FrameRewrites::numeric_column(const std::string& name) const {
  const ExprPtr column = column_parsed(name);
  const Type type = columns_of({column}).at(0).type;
  if (type.is_numeric()) return cast_to(TypeId::kDouble, column);
  throw SparkError(ErrorKind::kIllegalArgument, "",
                   str_cat("The column ", name, " must be numeric, not ", type.sql(), "."));
}

PlanPtr FrameRewrites::of_pair(const std::string& function, const std::string& left, const std::string& right,
                               double if_undefined) const {
  const auto or_zero = [&](const std::string& name) {
    return call_of("coalesce", {numeric_column(name), real(0)});
  };
  return one_row(
      input_, function,
      call_of("coalesce", {call_of(function, {or_zero(left), or_zero(right)}), real(if_undefined)}));
}

PlanPtr FrameRewrites::correlation(const std::string& left, const std::string& right) const {
  return of_pair("corr", left, right, std::numeric_limits<double>::quiet_NaN());
}

PlanPtr FrameRewrites::covariance(const std::string& left, const std::string& right) const {
  return of_pair("covar_samp", left, right, 0);
}

PlanPtr FrameRewrites::quantiles(const Names& names, const std::vector<double>& fractions,
                                 double relative_error) const {
  if (fractions.empty()) throw SparkError(ErrorKind::kIllegalArgument, "", "No quantile is asked for.");
  Exprs wanted;
  for (double fraction : fractions) {
    // Spark answers with the least or greatest value whenever that is within the error.
    if (checked_fraction(fraction) <= relative_error) {
      fraction = 0;
    } else if (fraction >= 1 - relative_error) {
      fraction = 1;
    }
    wanted.push_back(real(fraction));
  }
  const ExprPtr none = make_literal(Value::of_items(Type::array(TypeId::kDouble), {}));
  Exprs lists;
  for (const std::string& name : names) {
    const ExprPtr number = call_of("nanvl", {numeric_column(name), make_literal(Value(TypeId::kDouble))});
    const ExprPtr found = call_of("percentile_approx", {number, call_of("array", wanted)});
    lists.push_back(call_of("coalesce", {found, none}));
  }
  return one_row(input_, "approx_quantile", call_of("array", lists));
}

PlanPtr FrameRewrites::frequent_items(const Names& names, double support) const {
  if (!(support >= 1e-4 && support <= 1))
    throw SparkError(ErrorKind::kIllegalArgument, "", "The support must be from 0.0001 to 1.");
  const ExprPtr most = make_literal(Value::of_int(static_cast<int32_t>(1 / support)));
  PlanPtr all = make_plan(UnresolvedSelect{});
  for (const std::string& name : names) {
    const ExprPtr key = column_parsed(name);
    PlanPtr counted =
        make_plan(UnresolvedSelect{input_,
                                   {named("item", key), named("n", call_of("count", {real(1)}))},
                                   {Grouping::Kind::kSets, {key}}});
    counted = make_plan(UnresolvedLimit{
        make_plan(UnresolvedSort{counted, {{column_named("n"), false}, {column_named("item")}}}), most});
    // In a struct, a null is collected too.
    const ExprPtr items = call_of("collect_list", {call_of("struct", {column_named("item")})});
    all = make_plan(UnresolvedJoin{
        all, one_row(counted, name + "_freqItems", make_expr(UnresolvedExtract{items, text("item")})),
        JoinKind::kInner});
  }
  return all;
}

PlanPtr FrameRewrites::sample_by(const ExprPtr& stratum,
                                 const std::vector<std::pair<Value, double>>& fractions, int64_t seed) const {
  Exprs chances{make_literal(Value::of_boolean(false)), real(0)};
  for (const auto& [value, fraction] : fractions) {
    if (!(fraction >= 0 && fraction <= 1))
      throw SparkError(ErrorKind::kIllegalArgument, "", "A sample's fraction must be from 0 to 1.");
    chances.insert(chances.end(), {call_of("<=>", {stratum, make_literal(value)}), real(fraction)});
  }
  const ExprPtr draw = call_of("rand", {make_literal(Value::of_long(seed))});
  return make_plan(UnresolvedFilter{input_, call_of("<", {draw, call_of("when", chances)})});
}

PlanPtr FrameRewrites::crosstab(const std::string& down, const std::string& across) const {
  const auto label_of = [](const std::string& name) {
    const ExprPtr column = column_parsed(name);
    return call_of("when", {call_of("isnull", {column}), text("null"), cast_to(TypeId::kString, column)});
  };
  const ExprPtr key = label_of(down);
  const ExprPtr heading = call_of("replace", {label_of(across), text("`"), text("")});
  UnresolvedSelect select{input_, {named(str_cat(down, "_", across), key)}, {Grouping::Kind::kSets, {key}}};
  for (const Value& value : distinct_values(heading)) {
    const UnresolvedCall count{.name = "count",
                               .arguments = {make_literal(Value::of_int(1))},
                               .filter = call_of("=", {heading, make_literal(value)})};
    select.items.push_back(named(value.bytes(), make_expr(count)));
  }
  return make_plan(std::move(select));
}
}  // namespace skiff
