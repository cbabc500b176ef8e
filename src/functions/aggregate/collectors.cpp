#include "functions/aggregate/collectors.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "errors/spark_error.h"
#include "functions/aggregate/families.h"
#include "vector/key_table.h"
#include "vector/rearrange.h"

// The aggregates that keep their input until the end.
namespace skiff {
namespace {
/// One list for each of the first `count` groups, of the `values` that `owners` gives it, in their order.
VectorPtr lists_by_group(const Vector& values, std::span<const RowIndex> owners, RowIndex count,
                         const Type& type) {
  auto lists = make_flat(type, count);
  const std::span ranges(lists->data<ListRange>(), count);
  std::ranges::fill(ranges, ListRange{});
  for (const RowIndex group : owners) {
    if (group < count) ++ranges[group].size;
  }
  RowIndex total = 0;
  for (ListRange& range : ranges) total += std::exchange(range, {total, 0}).size;
  std::vector<RowIndex> order(total);
  for (RowIndex row = 0; row < owners.size(); ++row) {
    if (owners[row] < count) order[ranges[owners[row]].offset + ranges[owners[row]].size++] = row;
  }
  const VectorPtr elements = take(values, order);
  lists->children = {values.type.is_nested() ? compact(elements) : elements};
  return lists;
}

/// Its state is a list for each argument.
class Collector : public Accumulator {
 public:
  void resize(RowIndex groups) override { groups_ = groups; }
  void merge(const Vectors& states, const Groups& groups) override {
    Vectors elements;
    std::vector<RowIndex> owners;
    for (const VectorPtr& state : states) {
      const VectorPtr lists = flatten(state);
      std::vector<RowIndex> rows;
      owners.clear();
      for (RowIndex list = 0; list < groups.rows; ++list) {
        const ListRange range = lists->data<ListRange>()[list];
        for (RowIndex i = 0; i < range.size; ++i) rows.push_back(range.offset + i);
        owners.insert(owners.end(), range.size, groups.ids[list]);
      }
      elements.push_back(take(*lists->children[0], rows));
    }
    if (!owners.empty()) add(elements, {owners.data(), static_cast<RowIndex>(owners.size()), groups.count});
  }

 protected:
  RowIndex groups_ = 0;
};

/// Collects the first argument's values that are not null, and makes its result from their lists.
class ValueCollector final : public Collector {
 public:
  using Finish = std::function<VectorPtr(const VectorPtr& lists)>;
  ValueCollector(const Type& type, Finish finish)
      : list_type_(Type::array(type, false)), finish_(std::move(finish)), values_(type) {}

  void add(const Vectors& arguments, const Groups& groups) override {
    const VectorPtr flat = flatten(arguments[0]);
    std::vector<RowIndex> rows;
    for_each_present(*flat, [&](RowIndex row) {
      rows.push_back(row);
      owners_.push_back(groups.ids[row]);
    });
    values_.append_rows(*flat, rows);
  }
  Vectors save() override { return {lists_by_group(values_.current(), owners_, groups_, list_type_)}; }
  VectorPtr finish(RowIndex count) override {
    return finish_(lists_by_group(values_.current(), owners_, count, list_type_));
  }
  size_t bytes() const override { return values_.bytes() + (owners_.capacity() * sizeof(RowIndex)); }

 private:
  Type list_type_;
  Finish finish_;
  VectorBuilder values_;
  std::vector<RowIndex> owners_;
};

class DistinctCollector final : public Collector {
 public:
  explicit DistinctCollector(const AggregateFunction& function)
      : make_inner_(function.make_accumulator),
        arguments_(function.argument_types.size()),
        seen_(key_types(function)) {}

  void add(const Vectors& arguments, const Groups& groups) override {
    auto owners = make_flat(TypeId::kInt, groups.rows);
    std::copy_n(groups.ids, groups.rows, owners->data<RowIndex>());
    Vectors keys = arguments;
    keys.push_back(std::move(owners));
    seen_.insert(keys, groups.rows, Buffer::of<RowIndex>(groups.rows).as<RowIndex>());
  }
  Vectors save() override {
    Vectors lists;
    for (size_t i = 0; i < arguments_; ++i)
      lists.push_back(lists_by_group(seen_.keys(i), owners(), groups_, Type::array(seen_.keys(i).type)));
    return lists;
  }
  VectorPtr finish(RowIndex count) override {
    const auto inner = make_inner_();
    inner->resize(groups_);
    Vectors arguments;
    for (size_t i = 0; i < arguments_; ++i) arguments.push_back(std::make_shared<Vector>(seen_.keys(i)));
    if (seen_.size() > 0) inner->add(arguments, {owners().data(), seen_.size(), groups_});
    return inner->finish(count);
  }
  size_t bytes() const override { return seen_.bytes(); }

 private:
  static std::vector<Type> key_types(const AggregateFunction& function) {
    std::vector<Type> types = function.argument_types;
    types.emplace_back(TypeId::kInt);
    return types;
  }
  std::span<const RowIndex> owners() { return {seen_.keys(arguments_).data<RowIndex>(), seen_.size()}; }

  std::function<std::unique_ptr<Accumulator>()> make_inner_;
  size_t arguments_;
  KeyTable seen_;
};

AggregateFunction bind_collect_list(const CallSite& call) {
  const Type& type = call.arguments[0].type;
  const ValueCollector::Finish as_it_is = [](const VectorPtr& lists) { return lists; };
  auto function =
      aggregate_of<ValueCollector>({"collect_list", {type}, Type::array(type, false), false}, type, as_it_is);
  function.order_sensitive = true;
  return function;
}

AggregateFunction bind_collect_set(const CallSite& call) {
  AggregateFunction function = with_distinct(bind_collect_list(call));
  function.name = "collect_set";
  return function;
}

/// Reorders `values`.
double percentile_of(std::span<double> values, double fraction) {
  const auto less = [](double left, double right) { return compare_reals(left, right) < 0; };
  const double position = static_cast<double>(values.size() - 1) * fraction;
  const double below = std::floor(position);
  const auto lower = values.begin() + static_cast<ptrdiff_t>(below);
  std::ranges::nth_element(values, lower, less);
  if (position == below) return *lower;
  const double higher = *std::min_element(lower + 1, values.end(), less);
  return higher == *lower ? higher : ((below + 1 - position) * *lower) + ((position - below) * higher);
}

VectorPtr percentiles_of(const Vector& lists, const std::vector<double>& fractions, const Type& type) {
  VectorBuilder result(type);
  for (const ListRange range : std::span(lists.data<ListRange>(), lists.size)) {
    if (range.size == 0) {
      result.append_null();
      continue;
    }
    const double* first = lists.children[0]->data<double>() + range.offset;
    std::vector<double> values(first, first + range.size);
    for (const double fraction : fractions)
      (type.is_nested() ? result.child() : result).append_slot(percentile_of(values, fraction));
    if (type.is_nested()) result.close_row();
  }
  return result.finish();
}

double fraction_of(const Value& value) {
  if (value.is_null())
    throw SparkError(ErrorKind::kAnalysis, "DATATYPE_MISMATCH.UNEXPECTED_NULL",
                     "A percentage cannot be null.");
  const double fraction = value.type().is_floating()
                              ? value.real()
                              : static_cast<double>(value.integer()) / std::pow(10.0, value.type().scale());
  if (!(fraction >= 0 && fraction <= 1)) {
    throw SparkError(ErrorKind::kAnalysis, "DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE",
                     "A percentage must lie between 0 and 1.");
  }
  return fraction;
}

AggregateFunction bind_percentile(const CallSite& call) {
  const Type& input = call.arguments[0].type;
  if (input.is(TypeId::kYearMonthInterval) || input.is(TypeId::kDayTimeInterval))
    throw unsupported("percentiles of intervals");
  if (call.arguments.size() > 2) throw unsupported("`percentile` with a frequency");
  Signature signature{std::string(call.name), {coerced_argument(call, 0, TypeId::kDouble)}, TypeId::kDouble};
  std::vector<double> fractions{0.5};
  if (call.arguments.size() == 2) {
    const Value& wanted = constant_argument(call, 1);
    const bool several = wanted.type().is(TypeId::kArray);
    if (!(several ? wanted.type().element() : wanted.type()).is_numeric() && !wanted.is_null())
      throw_unexpected_type(call, 1, "DOUBLE");
    fractions.clear();
    for (const Value& value : several ? wanted.items() : std::vector{wanted})
      fractions.push_back(fraction_of(value));
    if (several) signature.type = Type::array(TypeId::kDouble, false);
    signature.argument_types.push_back(wanted.type());
  }
  const ValueCollector::Finish finish = [fractions, type = signature.type](const VectorPtr& lists) {
    return percentiles_of(*lists, fractions, type);
  };
  return aggregate_of<ValueCollector>(std::move(signature), Type(TypeId::kDouble), finish);
}
}  // namespace

AggregateFunction with_distinct(const AggregateFunction& function) {
  if (function.ignores_duplicates) return function;
  AggregateFunction distinct = function;
  distinct.ignores_duplicates = true;
  distinct.make_accumulator = [function] { return std::make_unique<DistinctCollector>(function); };
  return distinct;
}

void register_collectors(FunctionRegistry& registry) {
  registry.add({"collect_list", "array_agg"}, {1, 1, "The values as an array.", bind_collect_list});
  registry.add({"collect_set"}, {1, 1, "The distinct values as an array.", bind_collect_set});
  registry.add({"percentile"}, {2, 3, "The exact percentile or percentiles, interpolated.", bind_percentile});
  registry.add({"median"}, {1, 1, "The exact median.", bind_percentile});
}
}  // namespace skiff
