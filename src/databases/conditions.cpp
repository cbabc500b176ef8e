#include "databases/conditions.h"

#include <algorithm>
#include <array>

#include "casts/cast.h"
#include "databases/database.h"
#include "errors/spark_error.h"
#include "formats/file_format.h"
#include "plan/expressions.h"
#include "types/decimal.h"
#include "types/value_text.h"

namespace skiff::database {
namespace {
class ConditionWriter {
 public:
  ConditionWriter(const Scan& scan, std::span<const ResultColumn> columns, Connection& connection)
      : scan_(scan), columns_(columns), connection_(connection) {}

  SqlCondition write(const ExprPtr& expr) {
    if (const auto* all = expr->as<And>()) return joined(all->terms, " AND ");
    if (const auto* any = expr->as<Or>()) return joined(any->terms, " OR ");
    if (const auto* negation = expr->as<Not>()) {
      const SqlCondition inner = write(negation->child);
      return inner.is_exact ? SqlCondition{str_cat("NOT (", inner.text, ')'), true} : SqlCondition{};
    }
    if (const auto* test = expr->as<IsNull>();
        test && column_of(test->child) && column_of(test->child)->comparable != Comparable::kNothing)
      return {connection_.quote_name(column_of(test->child)->field.name) + " IS NULL", true};
    if (const auto* in = expr->as<InList>()) return compared(in->value, CompareOp::kEqual, in->list);
    if (const auto* compare = expr->as<Compare>()) {
      return compare->left->is<Literal>() ? compared(compare->right, mirrored(compare->op), {compare->left})
                                          : compared(compare->left, compare->op, {compare->right});
    }
    return compared(expr, CompareOp::kEqual, {make_literal(Value::of_boolean(true))});
  }

 private:
  const ResultColumn* column_of(const ExprPtr& expr) const {
    const auto* reference = expr->as<ColumnRef>();
    if (reference == nullptr) return nullptr;
    const auto place = std::ranges::find(scan_.columns, reference->column.id, &Attribute::id);
    return &columns_[scan_.ordinals[place - scan_.columns.begin()]];
  }

  SqlCondition joined(const Exprs& terms, std::string_view word) {
    SqlCondition all{"", true};
    for (const ExprPtr& term : terms) {
      const SqlCondition part = write(term);
      if (part.text.empty() && word == " OR ") return {};
      if (!part.text.empty()) all.text += str_cat(all.text.empty() ? "" : word, '(', part.text, ')');
      all.is_exact = all.is_exact && part.is_exact;
    }
    return all;
  }

  SqlCondition compared(const ExprPtr& subject, CompareOp op, const Exprs& values) {
    constexpr std::array kOperators{" IN ", " <> ", " < ", " <= ", " > ", " >= "};
    constexpr size_t kMostValues = 1000;
    const ResultColumn* column = column_of(subject);
    if (column == nullptr || op == CompareOp::kNullSafeEqual || values.empty() ||
        values.size() > kMostValues ||
        column->comparable < (op == CompareOp::kEqual ? Comparable::kEquality : Comparable::kAll))
      return {};
    std::string list;
    for (const ExprPtr& value : values) {
      const auto text =
          value->is<Literal>() ? connection_.literal(value->as<Literal>()->value) : std::nullopt;
      if (!text) return {};
      list += str_cat(list.empty() ? "" : ", ", *text);
    }
    return {str_cat(connection_.quote_name(column->field.name), kOperators.at(static_cast<size_t>(op)), '(',
                    list, ')'),
            column->comparable == Comparable::kAll};
  }

  const Scan& scan_;
  std::span<const ResultColumn> columns_;
  Connection& connection_;
};
}  // namespace

SqlCondition sql_condition(const ExprPtr& condition, const Scan& scan, std::span<const ResultColumn> columns,
                           Connection& connection) {
  return ConditionWriter(scan, columns, connection).write(condition);
}

std::vector<std::string> stride_conditions(const Options& options, std::span<const ResultColumn> columns,
                                           Connection& connection) {
  constexpr int64_t kMostPartitions = 100'000;
  const std::optional<std::string> name = options.text({"partitionColumn"});
  const std::array bounds{options.text({"lowerBound"}), options.text({"upperBound"})};
  if (!name && !bounds[0] && !bounds[1]) return {};
  if (!name || !bounds[0] || !bounds[1] || !options.text({"numPartitions"}) || options.text({"query"}))
    throw_bad_jdbc_options(
        "Give all of partitionColumn, lowerBound, upperBound and numPartitions, with dbtable.");
  const SqlSettings& settings = options.settings();
  const auto column = std::ranges::find_if(columns, [&](const ResultColumn& other) {
    return same_name(other.field.name, *name, settings.case_sensitive) ||
           same_name(connection.quote_name(other.field.name), *name, settings.case_sensitive);
  });
  if (column == columns.end())
    throw SparkError(ErrorKind::kAnalysis, "_LEGACY_ERROR_TEMP_1156",
                     str_cat("There is no column ", *name, '.'));
  const Type type = column->field.type.is_numeric() ? TypeId::kLong : column->field.type;
  if (!type.is(TypeId::kLong) && !type.is(TypeId::kDate) && !type.is(TypeId::kTimestamp) &&
      !type.is(TypeId::kTimestampNtz))
    throw SparkError(ErrorKind::kAnalysis, "_LEGACY_ERROR_TEMP_1154",
                     "partitionColumn must be a number, date or timestamp.");
  const Int128 low = cast_value(Value::of_string(*bounds[0]), type, CastMode::kAnsi, settings).integer();
  const Int128 high = cast_value(Value::of_string(*bounds[1]), type, CastMode::kAnsi, settings).integer();
  if (low > high) throw_bad_jdbc_options("lowerBound is above upperBound.");
  const Int128 count = std::min<Int128>(options.number({"numPartitions"}, 1), high - low);
  if (count > kMostPartitions) throw unsupported("more than 100,000 partitions of a database's table");
  // As in Spark, what whole strides leave over goes half to each end.
  const Int128 stride = count > 1 ? (high - low) / count : 0;
  const Int128 first = low + (count > 1 ? ((high - low) % count + 1) / 2 : 0);
  const std::string quoted = connection.quote_name(column->field.name);
  const auto bound = [&](Int128 index) {
    const std::string text =
        format_integer_slot(first + (stride * index), type, TimeZone::named(settings.time_zone));
    return type.is(TypeId::kLong) ? text : str_cat('\'', text, '\'');
  };
  std::vector<std::string> conditions;
  for (Int128 i = 0; i < count && count > 1; ++i) {
    const std::string below = str_cat(quoted, " < ", bound(i + 1));
    const std::string above = str_cat(quoted, " >= ", bound(i));
    if (i == 0) {
      conditions.push_back(str_cat(below, " OR ", quoted, " IS NULL"));
    } else {
      conditions.push_back(i + 1 == count ? above : str_cat(above, " AND ", below));
    }
  }
  return conditions;
}
}  // namespace skiff::database
