#include <algorithm>

#include "functions/aggregate/families.h"
#include "functions/aggregate/group_state.h"
#include "functions/hash/java_random.h"

// The streaming histogram of Ben-Haim and Tom-Tov.
namespace skiff {
namespace {
using enum TypeId;

class Histogram final : public GroupState {
 public:
  Histogram(Type type, size_t most_bins) : type_(std::move(type)), most_bins_(most_bins) {}

  void add(const Row& row) override {
    const double value = real_of(row[0]);
    const auto place = std::ranges::lower_bound(bins_, value, {}, &Bin::center);
    if (place != bins_.end() && place->center == value) {
      ++place->count;
      return;
    }
    bins_.insert(place, {value, 1});
    join_nearest();
  }
  std::string save() override {
    std::string saved;
    put_all(saved, bins_);
    return saved;
  }
  void merge(std::string_view saved) override {
    for (const Bin& bin : StateReader(saved).rest<Bin>()) bins_.push_back(bin);
    std::ranges::stable_sort(bins_, [](const Bin& left, const Bin& right) {
      return compare_reals(left.center, right.center) < 0;
    });
    join_nearest();
  }
  void finish(VectorBuilder& out) override {
    if (bins_.empty()) return out.append_null();
    for (const Bin& bin : bins_) {
      append_real(out.child().child(0), type_, bin.center);
      out.child().child(1).append_slot(bin.count);
      out.child().close_row();
    }
    out.close_row();
  }
  size_t bytes() const override { return bins_.capacity() * sizeof(Bin); }

 private:
  struct Bin {
    double center;
    double count;
  };

  void join_nearest() {
    const auto gap_after = [&](size_t bin) { return bins_[bin + 1].center - bins_[bin].center; };
    while (bins_.size() > most_bins_) {
      size_t nearest = 0;
      for (size_t i = 1, ties = 1; i + 1 < bins_.size(); ++i) {
        if (gap_after(i) < gap_after(nearest)) ties = 1;
        if (gap_after(i) < gap_after(nearest) ||
            (gap_after(i) == gap_after(nearest) && random_.uniform() <= 1.0 / static_cast<double>(++ties)))
          nearest = i;
      }
      const Bin low = bins_[nearest];
      const Bin high = bins_[nearest + 1];
      const double count = low.count + high.count;
      bins_[nearest + 1] = {(low.center * (low.count / count)) + (high.center / count * high.count), count};
      bins_.erase(bins_.begin() + static_cast<ptrdiff_t>(nearest));
    }
  }

  Type type_;
  size_t most_bins_;
  std::vector<Bin> bins_;
  JavaRandom random_{31183};  ///< Spark's seed for breaking ties.
};

AggregateFunction bind_histogram(const CallSite& call) {
  const Type& input = type_of(call, 0);
  const bool is_temporal = is_datetime(input) || is_ansi_interval(input);
  const Type type = input.is_numeric() || is_temporal ? input : coerced_argument(call, 0, kDouble);
  coerced_argument(call, 1, kInt);
  if (constant_argument(call, 1).is_null())
    throw_mismatch(call.name, "UNEXPECTED_NULL", "the number of bins cannot be null");
  const int64_t bins = constant_as(call, 1, kInt).value_or(Value()).as_long();
  if (bins < 2) throw_mismatch(call.name, "VALUE_OUT_OF_RANGE", "there must be at least 2 bins");
  const Type center =
      call.settings.flag("spark.sql.legacy.histogramNumericPropagateInputType", true) ? type : kDouble;
  return aggregate_from(
      {"histogram_numeric", {type, kInt}, Type::array(Type::structure({{"x", center}, {"y", kDouble}}))},
      Histogram(center, bins));
}
}  // namespace

void register_histogram(FunctionRegistry& registry) {
  registry.add({"histogram_numeric"},
               {2, 2, "The centers and heights of so many bins of uneven width.", bind_histogram});
}
}  // namespace skiff
