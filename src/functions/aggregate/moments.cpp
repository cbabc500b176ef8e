#include <array>
#include <bit>
#include <cmath>

#include "errors/spark_error.h"
#include "functions/aggregate/families.h"
#include "functions/scalar.h"
#include "vector/rearrange.h"

// Variance and its kin, by the one-pass updates of Welford and the pairwise merges of Chan and Pébay.
namespace skiff {
namespace {
struct CentralMoments {
  static constexpr size_t kArguments = 1;
  double n = 0;
  double mean = 0;
  double m2 = 0;
  double m3 = 0;
  double m4 = 0;

  void add(double x, double /*unused*/) {
    n += 1;
    const double delta = x - mean;
    const double step = delta / n;
    mean += step;
    m2 += delta * (delta - step);
    m3 = m3 - (3 * step * m2) + (delta * ((delta * delta) - (step * step)));
    m4 = m4 - (4 * step * m3) - (6 * (step * step) * m2) +
         (delta * ((delta * (delta * delta)) - (step * (step * step))));
  }

  void merge(const CentralMoments& other) {
    const double n1 = n;
    const double n2 = other.n;
    const double delta = other.mean - mean;
    n += n2;
    const double step = n == 0 ? 0 : delta / n;
    m4 += other.m4 + (step * step * step * delta * n1 * n2 * ((n1 * n1) - (n1 * n2) + (n2 * n2))) +
          (6 * step * step * ((n1 * n1 * other.m2) + (n2 * n2 * m2))) +
          (4 * step * ((n1 * other.m3) - (n2 * m3)));
    m3 += other.m3 + (step * step * delta * n1 * n2 * (n1 - n2)) + (3 * step * ((n1 * other.m2) - (n2 * m2)));
    m2 = m2 + other.m2 + (delta * step * n1 * n2);
    mean += step * n2;
  }
};

struct Comoments {
  static constexpr size_t kArguments = 2;
  double n = 0;
  double mean_x = 0;
  double mean_y = 0;
  double xy = 0;
  double xx = 0;
  double yy = 0;

  void add(double x, double y) {
    n += 1;
    const double dx = x - mean_x;
    const double dy = y - mean_y;
    mean_x += dx / n;
    mean_y += dy / n;
    xy += dx * (y - mean_y);
    xx += dx * (x - mean_x);
    yy += dy * (y - mean_y);
  }

  void merge(const Comoments& other) {
    const double n1 = n;
    n += other.n;
    const double dx = other.mean_x - mean_x;
    const double dy = other.mean_y - mean_y;
    const double step_x = n == 0 ? 0 : dx / n;
    const double step_y = n == 0 ? 0 : dy / n;
    mean_x += step_x * other.n;
    mean_y += step_y * other.n;
    xy = xy + other.xy + (dx * step_y * n1 * other.n);
    xx = xx + other.xx + (dx * step_x * n1 * other.n);
    yy = yy + other.yy + (dy * step_y * n1 * other.n);
  }
};

using Statistic = std::optional<double>;

template <class State>
class MomentAccumulator final : public Accumulator {
 public:
  using Finish = std::function<Statistic(const State&)>;
  explicit MomentAccumulator(Finish finish) : finish_(std::move(finish)) {}

  void resize(RowIndex groups) override { states_.resize(groups); }
  void add(const Vectors& arguments, const Groups& groups) override {
    const VectorPtr x = flatten(arguments[0]);
    const VectorPtr y = State::kArguments == 1 ? x : flatten(arguments[1]);
    for_each_present(*with_nulls(x, y->validity), [&](RowIndex row) {
      states_[groups.ids[row]].add(x->data<double>()[row], y->data<double>()[row]);
    });
  }
  Vectors save() override {
    Vectors columns;
    for (size_t field = 0; field < std::tuple_size_v<Fields>; ++field) {
      auto column = make_flat(TypeId::kDouble, static_cast<RowIndex>(states_.size()));
      for (RowIndex group = 0; group < column->size; ++group)
        column->template data<double>()[group] = std::bit_cast<Fields>(states_[group])[field];
      columns.push_back(std::move(column));
    }
    return columns;
  }
  void merge(const Vectors& states, const Groups& groups) override {
    for (RowIndex row = 0; row < groups.rows; ++row) {
      Fields fields;
      for (size_t i = 0; i < fields.size(); ++i)
        fields[i] = states[i]->flat().data<double>()[states[i]->flat_row(row)];
      states_[groups.ids[row]].merge(std::bit_cast<State>(fields));
    }
  }
  VectorPtr finish(RowIndex count) override {
    auto result = make_flat(TypeId::kDouble, count);
    for (RowIndex group = 0; group < count; ++group) {
      const Statistic value = states_[group].n == 0 ? std::nullopt : finish_(states_[group]);
      result->template data<double>()[group] = value.value_or(0);
      if (!value) result->set_null(group);
    }
    return result;
  }
  size_t bytes() const override { return states_.capacity() * sizeof(State); }

 private:
  using Fields = std::array<double, sizeof(State) / sizeof(double)>;
  Finish finish_;
  std::vector<State> states_;
};

template <class State>
AggregateFunction statistic_function(const CallSite& call, std::string_view name,
                                     std::function<Statistic(const State&)> finish) {
  Signature signature{std::string(name), {}, TypeId::kDouble};
  for (size_t i = 0; i < State::kArguments; ++i)
    signature.argument_types.push_back(coerced_argument(call, i, TypeId::kDouble));
  return aggregate_of<MomentAccumulator<State>>(std::move(signature), std::move(finish));
}

template <class State>
void add_statistic(FunctionRegistry& registry, std::initializer_list<std::string_view> names,
                   std::string_view description, Statistic (*finish)(const State&)) {
  const AggregateBinder binder = [name = *names.begin(), finish](const CallSite& call) {
    return statistic_function<State>(call, name, finish);
  };
  registry.add(names, {State::kArguments, State::kArguments, description, binder});
}

Statistic ratio(double dividend, double divisor) { return divisor == 0 ? Statistic() : dividend / divisor; }
Statistic root(Statistic value) { return value ? std::sqrt(*value) : value; }

AggregateFunction bind_correlation(const CallSite& call) {
  return statistic_function<Comoments>(call, "corr", [ansi = call.settings.ansi](const Comoments& state) {
    const Statistic value = ratio(state.xy, std::sqrt(state.xx * state.yy));
    if (!value && state.n > 1 && ansi) {
      throw SparkError(ErrorKind::kArithmetic, "DIVIDE_BY_ZERO",
                       "`corr` divides by zero when one of its arguments never varies.");
    }
    return value;
  });
}

/// The pandas API passes the degrees of freedom to take off as a last argument.
AggregateFunction bind_with_freedom(const CallSite& call) {
  const auto freedom = static_cast<double>(constant_argument(call, call.arguments.size() - 1).as_long());
  if (call.name == "pandas_covar")
    return statistic_function<Comoments>(
        call, call.name, [=](const Comoments& state) { return ratio(state.xy, state.n - freedom); });
  return statistic_function<CentralMoments>(
      call, call.name, [=, rooted = call.name == "pandas_stddev"](const CentralMoments& state) {
        const Statistic variance = ratio(state.m2, state.n - freedom);
        return rooted ? root(variance) : variance;
      });
}

/// pandas corrects for the sample's size, and takes a tiny moment for 0.
Statistic sample_skewness(const CentralMoments& s) {
  if (s.n < 3) return std::nullopt;
  if (std::abs(s.m2) < 1e-14 || std::abs(s.m3) < 1e-14) return 0;
  return std::sqrt(s.n - 1) * (s.n / (s.n - 2)) * s.m3 / std::sqrt(s.m2 * s.m2 * s.m2);
}

Statistic sample_kurtosis(const CentralMoments& s) {
  if (s.n < 4) return std::nullopt;
  const double below = (s.n - 2) * (s.n - 3) * s.m2 * s.m2;
  if (std::abs(below) < 1e-14) return 0;
  return (s.n * (s.n + 1) * (s.n - 1) * s.m4 / below) - ((s.n - 1) / (s.n - 2) * ((s.n - 1) / (s.n - 3)) * 3);
}

/// Gives an accumulator one of two arguments, as null where the other is.
class OneOfPair final : public Accumulator {
 public:
  OneOfPair(const AggregateFunction& inner, size_t index) : inner_(inner.make_accumulator()), index_(index) {}

  void resize(RowIndex groups) override { inner_->resize(groups); }
  void add(const Vectors& arguments, const Groups& groups) override {
    inner_->add({with_nulls(flatten(arguments[index_]), flatten(arguments[1 - index_])->validity)}, groups);
  }
  Vectors save() override { return inner_->save(); }
  void merge(const Vectors& states, const Groups& groups) override { inner_->merge(states, groups); }
  VectorPtr finish(RowIndex count) override { return inner_->finish(count); }
  size_t bytes() const override { return inner_->bytes(); }

 private:
  std::unique_ptr<Accumulator> inner_;
  size_t index_;
};

AggregateFunction bind_mean_of_pairs(const CallSite& call) {
  const size_t index = call.name == "regr_avgx" ? 1 : 0;
  std::vector<Type> types{numeric_type(call, 0), numeric_type(call, 1)};
  const Argument argument{types[index]};
  const AggregateFunction mean = std::get<AggregateBinder>(FunctionRegistry::builtin().find("avg")->binder)(
      {"avg", {&argument, 1}, call.settings});
  types[index] = mean.argument_types[0];
  return aggregate_of<OneOfPair>({std::string(call.name), types, mean.type, true, mean.variant}, mean, index);
}
}  // namespace

void register_moments(FunctionRegistry& registry) {
  using One = const CentralMoments&;
  using Two = const Comoments&;
  add_statistic(
      registry, {"var_samp", "variance"}, "The sample variance.",
      +[](One s) { return ratio(s.m2, s.n - 1); });
  add_statistic(registry, {"var_pop"}, "The population variance.", +[](One s) { return ratio(s.m2, s.n); });
  add_statistic(
      registry, {"stddev_samp", "stddev", "std"}, "The sample standard deviation.",
      +[](One s) { return root(ratio(s.m2, s.n - 1)); });
  add_statistic(
      registry, {"stddev_pop"}, "The population standard deviation.",
      +[](One s) { return root(ratio(s.m2, s.n)); });
  add_statistic(
      registry, {"skewness"}, "The skewness.",
      +[](One s) { return ratio(std::sqrt(s.n) * s.m3, std::sqrt(s.m2 * s.m2 * s.m2)); });
  add_statistic(
      registry, {"kurtosis"}, "The excess kurtosis.",
      +[](One s) { return s.m2 == 0 ? Statistic() : (s.n * s.m4 / (s.m2 * s.m2)) - 3; });
  add_statistic(
      registry, {"covar_samp"}, "The sample covariance.", +[](Two s) { return ratio(s.xy, s.n - 1); });
  add_statistic(
      registry, {"covar_pop"}, "The population covariance.", +[](Two s) { return ratio(s.xy, s.n); });
  // A regression's first argument, the states' x, is the dependent one.
  add_statistic(
      registry, {"regr_syy"}, "The dependent values' sum of squares.",
      +[](Two s) { return Statistic(s.xx); });
  add_statistic(
      registry, {"regr_sxx"}, "The independent values' sum of squares.",
      +[](Two s) { return Statistic(s.yy); });
  add_statistic(
      registry, {"regr_sxy"}, "The sum of products of the deviations.",
      +[](Two s) { return Statistic(s.xy); });
  add_statistic(
      registry, {"regr_slope"}, "The slope of the least-squares line.",
      +[](Two s) { return ratio(s.xy, s.yy); });
  add_statistic(
      registry, {"regr_intercept"}, "The intercept of the least-squares line.",
      +[](Two s) { return s.yy == 0 ? Statistic() : s.mean_x - (s.xy / s.yy * s.mean_y); });
  add_statistic(
      registry, {"regr_r2"}, "The least-squares line's coefficient of determination.", +[](Two s) {
        if (s.yy == 0) return Statistic();
        const double correlation = s.xx == 0 ? 1 : s.xy / std::sqrt(s.xx * s.yy);
        return Statistic(correlation * correlation);
      });
  registry.add({"regr_avgx"},
               {2, 2, "The independent values' mean, in the pairs without a null.", bind_mean_of_pairs});
  registry.add({"regr_avgy"},
               {2, 2, "The dependent values' mean, in the pairs without a null.", bind_mean_of_pairs});
  add_statistic(registry, {"pandas_skew"}, "", sample_skewness);
  add_statistic(registry, {"pandas_kurt"}, "", sample_kurtosis);
  registry.add({"pandas_var", "pandas_stddev"}, {2, 2, "", bind_with_freedom});
  registry.add({"pandas_covar"}, {3, 3, "", bind_with_freedom});
  registry.add({"corr"}, {2, 2, "Pearson's coefficient of correlation.", bind_correlation});
}
}  // namespace skiff
