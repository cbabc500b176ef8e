#include <algorithm>
#include <cmath>
#include <map>

#include "casts/cast.h"
#include "errors/function_ref.h"
#include "functions/aggregate/collectors.h"
#include "functions/aggregate/families.h"
#include "functions/aggregate/group_state.h"

// The exact percentiles and the mode.
namespace skiff {
namespace {
using enum TypeId;

/// Requires one key of WITHIN GROUP, and no DISTINCT.
void require_one_key(const CallSite& call) {
  if (call.distinct) throw_within_group(call.name, "DISTINCT_UNSUPPORTED", "takes no DISTINCT with it");
  if (call.within_group.empty()) throw_within_group(call.name, "WITHIN_GROUP_MISSING", "needs it");
  if (call.within_group.size() > 1) throw_within_group(call.name, "WRONG_NUM_ORDERINGS", "orders by one key");
}

/// Reads percentiles off one group's values.
struct Percentiles {
  std::vector<double> fractions;
  bool several;
  bool descending;
  bool discrete;
  Type type;

  bool before(double left, double right) const {
    if (descending) std::swap(left, right);
    return left < right || (std::isnan(right) && !std::isnan(left));
  }

  /// `value_at(rank)` counts from 0.
  void append(int64_t count, const FunctionRef<double(int64_t)>& value_at, VectorBuilder& out) const {
    if (count == 0 || fractions.empty()) return out.append_null();
    for (const double fraction : fractions) {
      const auto size = static_cast<double>(count);
      const double position =
          discrete ? std::max(std::ceil(size * fraction) - 1, 0.0) : (size - 1) * fraction;
      const double below = std::floor(position);
      const double lower = value_at(static_cast<int64_t>(below));
      const double higher = position == below ? lower : value_at(static_cast<int64_t>(below) + 1);
      append_real(several ? out.child() : out, type,
                  higher == lower ? lower : ((below + 1 - position) * lower) + ((position - below) * higher));
    }
    if (several) out.close_row();
  }

  void of_values(const List& list, VectorBuilder& out) const {
    std::vector<double> values;
    values.reserve(list.size());
    for (const Cell cell : list) values.push_back(type.is(kDouble) ? cell.slot<double>() : real_of(cell));
    auto settled = values.begin();  // Nothing before it is greater than anything from it on.
    append(
        list.size(),
        [&](int64_t rank) {
          const auto wanted = values.begin() + rank;
          std::nth_element(wanted < settled ? values.begin() : settled, wanted, values.end(),
                           [&](double left, double right) { return before(left, right); });
          settled = wanted;
          return *wanted;
        },
        out);
  }

  /// The rows are of a value and its frequency.
  void of_weighted(const List& rows, VectorBuilder& out) const {
    std::vector<std::pair<double, int64_t>> values;
    for (const Cell row : rows) {
      const int64_t frequency = row.field(1).is_null() ? 0 : row.field(1).slot<int64_t>();
      if (frequency < 0)
        throw SparkError(ErrorKind::kIllegalArgument, "NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION",
                         str_cat("A frequency of `percentile` is ", frequency, '.'));
      values.emplace_back(real_of(row.field(0)), frequency);
    }
    std::ranges::sort(values,
                      [&](const auto& left, const auto& right) { return before(left.first, right.first); });
    int64_t total = 0;
    for (auto& value : values) value.second = total = total + std::min(value.second, INT64_MAX - total);
    append(
        total,
        [&](int64_t rank) {
          return std::ranges::upper_bound(values, std::min(rank, total - 1), {},
                                          &std::pair<double, int64_t>::second)
              ->first;
        },
        out);
  }
};

/// Keeps the values at the ranks that the percentiles need, as they go by.
class PercentileFold final : public SortedFold {
 public:
  PercentileFold(Percentiles wanted, Type type, int64_t count)
      : wanted_(std::move(wanted)), type_(std::move(type)), count_(count) {
    result();  // Enters the ranks.
  }

  void add(const Batch& elements) override {
    const Vector& values = *elements.columns[0];
    for (auto entry = values_.lower_bound(seen_); entry != values_.lower_bound(seen_ + elements.rows);
         ++entry)
      entry->second = real_of({&values.flat(), values.flat_row(static_cast<RowIndex>(entry->first - seen_))});
    seen_ += elements.rows;
  }
  VectorPtr finish() override { return result(); }

 private:
  VectorPtr result() {
    VectorBuilder out(type_);
    wanted_.append(
        count_, [&](int64_t rank) { return values_[wanted_.descending ? count_ - 1 - rank : rank]; }, out);
    return out.finish();
  }

  Percentiles wanted_;
  Type type_;
  int64_t count_;
  int64_t seen_ = 0;
  std::map<int64_t, double> values_;
};

AggregateFunction bind_percentile(const CallSite& call) {
  const bool ordered = call.name.starts_with("percentile_");
  if (ordered) require_one_key(call);
  const size_t values = ordered ? 1 : 0;
  const Type& input = type_of(call, values);
  const Type type = is_ansi_interval(input) ? Type(input.id()) : coerced_argument(call, values, kDouble);
  const bool median = call.arguments.size() == 1;
  const Percentiles wanted{median ? std::vector{0.5} : fractions_of(call, 1 - values),
                           !median && type_of(call, 1 - values).is(kArray),
                           ordered && !call.within_group[0].ascending, call.name == "percentile_disc", type};
  Signature signature{std::string(call.name), types_of(call),
                      wanted.several ? Type::array(type, false) : type};
  signature.argument_types[values] = type;
  signature.variant = wanted.descending ? "desc" : "";
  if (call.arguments.size() < 3) {
    const FinishLists finish = each_list(signature.type, std::bind_front(&Percentiles::of_values, wanted));
    const auto fold = [wanted, result = signature.type](int64_t count) {
      return std::make_unique<PercentileFold>(wanted, result, count);
    };
    return collecting(std::move(signature), finish, {.arguments = {values}, .fold = fold});
  }
  signature.argument_types[2] = coerced_argument(call, 2, kLong);
  const FinishLists finish = each_list(signature.type, std::bind_front(&Percentiles::of_weighted, wanted));
  return collecting(std::move(signature), finish, {.arguments = {0, 2}});
}

AggregateFunction bind_mode(const CallSite& call) {
  const size_t given = call.arguments.size() - call.within_group.size();
  if (given == 0 || call.distinct) require_one_key(call);
  if (given > 0 && !call.within_group.empty())
    throw_within_group(call.name, "WRONG_NUM_ORDERINGS", "takes its values from there or as an argument");
  if (given > 1 && literal_argument(call, 1).is_null())
    throw_mismatch(call.name, "UNEXPECTED_NULL", "argument 2 is null");
  if (given > 1 && !type_of(call, 1).is(kBoolean))
    throw SparkError(ErrorKind::kAnalysis, "UNEXPECTED_INPUT_TYPE",
                     "The second argument of `mode` must be a boolean.");
  const Type& type = type_of(call, 0);
  const bool greatest = given == 0 && !call.within_group[0].ascending;
  const auto commonest = [greatest, type](const VectorPtr& lists, const int64_t* counts) {
    return each_list(type, [&](const List& values, VectorBuilder& out) {
      Cell best = values[0];
      int64_t most = 0;
      for (const Cell value : values) {
        const int64_t count = value.is_null() ? 0 : counts[value.row];
        if (count > most || (count == most && count > 0 && (compare(value, best) > 0) == greatest))
          std::tie(best, most) = std::pair(value, count);
      }
      append(out, best);
    })(lists);
  };
  return counting({"mode", types_of(call), type, true, greatest ? "desc" : ""}, commonest);
}
}  // namespace

std::vector<double> fractions_of(const CallSite& call, size_t index) {
  const bool several = type_of(call, index).is(kArray);
  const Type type = coerced_argument(call, index, several ? Type::array(kDouble) : kDouble);
  const Value wanted =
      cast_value(constant_argument(call, index), type, default_cast_mode(call.settings), call.settings);
  std::vector<double> fractions;
  for (const Value& value : several && !wanted.is_null() ? wanted.items() : std::vector{wanted}) {
    if (value.is_null()) throw_mismatch(call.name, "UNEXPECTED_NULL", "a percentage cannot be null");
    if (!(value.real() >= 0 && value.real() <= 1))
      throw_mismatch(call.name, "VALUE_OUT_OF_RANGE", "a percentage must lie between 0 and 1");
    fractions.push_back(value.real());
  }
  return fractions;
}

void register_order_statistics(FunctionRegistry& registry) {
  registry.add(
      {"percentile"},
      {2, 3, "The exact percentile or percentiles, interpolated, with a frequency for each row if given.",
       bind_percentile});
  registry.add({"median"}, {1, 1, "The exact median.", bind_percentile});
  registry.add(
      {"percentile_cont"},
      {1, 1, "The interpolated percentile of the values in WITHIN GROUP.", bind_percentile, {}, true});
  registry.add({"percentile_disc"}, {1,
                                     1,
                                     "The first of the values in WITHIN GROUP that reaches the percentile.",
                                     bind_percentile,
                                     {},
                                     true});
  registry.add({"mode"}, {0, 2, "The commonest value; of several, the first in order.", bind_mode, {}, true});
}
}  // namespace skiff
