#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "functions/aggregate/families.h"
#include "functions/aggregate/group_state.h"

// Greenwald and Khanna's summary, with the buffer sizes and rounding that give Spark's estimates.
namespace skiff {
namespace {
using enum TypeId;

struct PercentileRequest {
  std::vector<double> fractions;
  bool several;
  double error;
  Type type;
};

class QuantileSummary final : public GroupState {
 public:
  explicit QuantileSummary(std::shared_ptr<const PercentileRequest> request) : request_(std::move(request)) {}

  void add(const Row& row) override {
    constexpr size_t kMostPending = 50'000;
    constexpr size_t kMostSamples = 10'000;
    pending_.push_back(real_of(row[0]));
    is_compressed_ = false;
    if (pending_.size() < kMostPending) return;
    insert_pending();
    if (samples_.size() >= kMostSamples) compress();
  }
  std::string save() override {
    settle();
    std::string saved;
    put_bytes(saved, count_);
    put_all(saved, samples_);
    return saved;
  }
  void merge(std::string_view saved) override {
    settle();
    StateReader reader(saved);
    const auto count = reader.next<int64_t>();
    const std::vector<Sample> theirs = reader.rest<Sample>();
    const std::vector<Sample> mine = std::exchange(samples_, {});
    for (size_t i = 0, j = 0; i < mine.size() || j < theirs.size();) {
      const bool both = i < mine.size() && j < theirs.size();
      const bool from_mine = both ? mine[i].value < theirs[j].value : i < mine.size();
      const bool amid_others = both && (from_mine ? j : i) > 0;
      samples_.push_back(from_mine ? mine[i++] : theirs[j++]);
      if (amid_others) samples_.back().doubt += static_cast<int64_t>(allowance(from_mine ? count : count_));
    }
    count_ += count;
    if (!mine.empty() && !theirs.empty()) compress();
  }
  void finish(VectorBuilder& out) override {
    settle();
    if (count_ == 0 || request_->fractions.empty()) return out.append_null();
    for (const double fraction : request_->fractions)
      append_real(request_->several ? out.child() : out, request_->type, value_at(fraction));
    if (request_->several) out.close_row();
  }
  size_t bytes() const override {
    return (pending_.capacity() * sizeof(double)) + (samples_.capacity() * sizeof(Sample));
  }

 private:
  struct Sample {
    double value;
    int64_t step;   ///< Its least rank, less that of the sample before.
    int64_t doubt;  ///< Its greatest rank, less its least.
  };

  double allowance(int64_t count) const { return 2 * request_->error * static_cast<double>(count); }

  void settle() {
    if (is_compressed_) return;
    insert_pending();
    compress();
  }

  void insert_pending() {
    const auto nans = std::ranges::partition(pending_, [](double value) { return !std::isnan(value); });
    hwy::VQSort(pending_.data(), pending_.size() - nans.size(), hwy::SortAscending());
    const std::vector<Sample> old = std::exchange(samples_, {});
    samples_.reserve(old.size() + pending_.size());
    auto next = old.begin();
    for (const double& value : pending_) {
      while (next != old.end() && next->value <= value) samples_.push_back(*next++);
      const bool at_an_end = samples_.empty() || (next == old.end() && &value == &pending_.back());
      ++count_;
      samples_.push_back({value, 1, at_an_end ? 0 : static_cast<int64_t>(allowance(count_))});
    }
    samples_.insert(samples_.end(), next, old.end());
    pending_.clear();
  }

  /// Folds samples into their successors, from the top down, and keeps the least.
  void compress() {
    is_compressed_ = true;
    if (samples_.size() < 3) return;
    const double limit = allowance(count_);
    auto kept = samples_.end() - 1;
    for (auto sample = kept - 1; sample != samples_.begin(); --sample) {
      if (static_cast<double>(sample->step + kept->step + kept->doubt) < limit) {
        kept->step += sample->step;
      } else {
        *--kept = *sample;
      }
    }
    samples_.erase(samples_.begin() + 1, kept);
  }

  double value_at(double fraction) const {
    if (fraction <= request_->error) return samples_.front().value;
    if (fraction >= 1 - request_->error) return samples_.back().value;
    int64_t slack = 0;
    for (const Sample& sample : samples_) slack = std::max(slack, (sample.step + sample.doubt) / 2);
    const auto rank = static_cast<int64_t>(std::ceil(fraction * static_cast<double>(count_)));
    int64_t least = 0;
    for (const Sample& sample : samples_) {
      least += sample.step;
      if (least + sample.doubt - slack <= rank && rank <= least + slack) return sample.value;
    }
    return samples_.back().value;
  }

  std::shared_ptr<const PercentileRequest> request_;
  std::vector<double> pending_;
  std::vector<Sample> samples_;
  int64_t count_ = 0;
  bool is_compressed_ = true;
};

AggregateFunction bind_approx_percentile(const CallSite& call) {
  const Type& input = type_of(call, 0);
  const bool is_temporal = input.id() >= kDate && input.id() <= kDayTimeInterval;
  const Type type = input.is_numeric() || is_temporal ? input : coerced_argument(call, 0, kDouble);
  int64_t accuracy = 10'000;
  if (call.arguments.size() > 2) {
    if (!type_of(call, 2).is_integral() && !type_of(call, 2).is(kNull))
      throw_unexpected_type(call, 2, "INTEGRAL");
    if (constant_argument(call, 2).is_null())
      throw_mismatch(call.name, "UNEXPECTED_NULL", "the accuracy cannot be null");
    accuracy = constant_argument(call, 2).as_long();
    if (accuracy <= 0 || accuracy > INT32_MAX)
      throw_mismatch(call.name, "VALUE_OUT_OF_RANGE", "the accuracy must be a positive int");
  }
  const bool several = type_of(call, 1).is(kArray);
  Signature signature{"percentile_approx", types_of(call), several ? Type::array(type, false) : type};
  signature.argument_types[0] = type;
  return aggregate_from(std::move(signature),
                        QuantileSummary(std::make_shared<PercentileRequest>(
                            fractions_of(call, 1), several, 1.0 / static_cast<double>(accuracy), type)));
}
}  // namespace

void register_approximate_percentiles(FunctionRegistry& registry) {
  registry.add({"percentile_approx", "approx_percentile"},
               {2, 3, "The value or values near these percentiles, to within 1/accuracy of the rows.",
                bind_approx_percentile});
}
}  // namespace skiff
