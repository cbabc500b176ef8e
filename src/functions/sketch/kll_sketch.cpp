#include "functions/sketch/kll_sketch.h"

#include <algorithm>
#include <cmath>

#include "functions/aggregate/group_state.h"
#include "types/decimal.h"
#include "types/real_text.h"

namespace skiff {
namespace {
constexpr uint8_t kKllFamily = 15;
constexpr uint8_t kLeastWidth = 8;
constexpr uint8_t kNoValues = 1;
constexpr uint8_t kOneValue = 4;

struct KllHeader {
  uint8_t header_ints;
  uint8_t version;
  uint8_t family;
  uint8_t flags;
  uint16_t k;
  uint8_t least_width;
  uint8_t unused;
};
}  // namespace

template <class T>
KllSketch<T>::KllSketch(uint16_t k) : k_(k), least_k_(k) {
  add_level();
}

/// k for the top level, and two thirds of that for each below.
template <class T>
size_t KllSketch<T>::capacity_of(size_t level) const {
  const size_t depth = levels_.size() - level - 1;
  UInt128 power = 1;
  for (size_t i = 0; i < depth; ++i) power *= 3;
  return std::max<size_t>(kLeastWidth, (((UInt128{2} * k_ << depth) / power) + 1) / 2);
}

template <class T>
void KllSketch<T>::add_level() {
  levels_.emplace_back();
  capacity_ = 0;
  for (size_t level = 0; level < levels_.size(); ++level) capacity_ += capacity_of(level);
}

/// Promotes the even or the odd items of the lowest full level. A hash stands in for the toss of a coin, so
/// that a query repeats its answer.
template <class T>
void KllSketch<T>::halve_a_level() {
  size_t level = 0;
  while (levels_[level].size() < capacity_of(level)) ++level;
  if (level + 1 == levels_.size()) add_level();
  std::vector<T>& items = levels_[level];
  std::vector<T>& above = levels_[level + 1];
  const size_t odd = items.size() % 2;
  if (level == 0) std::sort(items.begin() + odd, items.end());
  const ptrdiff_t old = std::ssize(above);
  for (size_t i = odd + (hash_integer(count_ + (retained_ << 32)) % 2); i < items.size(); i += 2)
    above.push_back(items[i]);
  std::inplace_merge(above.begin(), above.begin() + old, above.end());
  retained_ -= items.size() / 2;
  items.resize(odd);
}

template <class T>
void KllSketch<T>::add(T value) {
  if (std::isnan(value)) return;
  min_ = count_ == 0 ? value : std::min(min_, value);
  max_ = count_ == 0 ? value : std::max(max_, value);
  if (retained_ >= capacity_) halve_a_level();
  levels_[0].push_back(value);
  ++retained_;
  ++count_;
}

template <class T>
void KllSketch<T>::merge(const KllSketch& other) {
  if (other.count_ == 0) return;
  const int64_t count = count_ + other.count_;
  const T min = count_ == 0 ? other.min_ : std::min(min_, other.min_);
  const T max = count_ == 0 ? other.max_ : std::max(max_, other.max_);
  for (auto item = other.levels_[0].rbegin(); item != other.levels_[0].rend(); ++item) add(*item);
  for (size_t level = 1; level < other.levels_.size(); ++level) {
    if (level == levels_.size()) add_level();
    std::vector<T>& items = levels_[level];
    const auto theirs = items.insert(items.end(), other.levels_[level].begin(), other.levels_[level].end());
    std::inplace_merge(items.begin(), theirs, items.end());
    retained_ += other.levels_[level].size();
    least_k_ = std::min(least_k_, other.least_k_);
  }
  while (retained_ > capacity_) halve_a_level();
  count_ = count;
  min_ = min;
  max_ = max;
}

template <class T>
KllSketch<T> KllSketch<T>::read(std::string_view bytes) {
  StateReader reader(bytes, "KLL_INVALID_INPUT_SKETCH_BUFFER");
  const auto header = reader.next<KllHeader>();
  reader.require(header.family == kKllFamily && (header.version == 1 || header.version == 2) &&
                 header.least_width == kLeastWidth && header.k >= kLeastWidth);
  KllSketch sketch(header.k);
  if (header.version == 2) sketch.add(reader.next<T>());
  if (header.header_ints == 2) return sketch;
  sketch.count_ = reader.next<int64_t>();
  sketch.least_k_ = reader.next<uint16_t>();
  const size_t levels = reader.next<uint16_t>() & 0xff;
  reader.require(levels >= 1 && levels <= 60);
  while (sketch.levels_.size() < levels) sketch.add_level();
  std::vector<uint32_t> starts = reader.several<uint32_t>(levels);
  starts.push_back(sketch.capacity_);
  reader.require(std::ranges::is_sorted(starts));
  sketch.min_ = reader.next<T>();
  sketch.max_ = reader.next<T>();
  Int128 weight = 0;
  for (size_t level = 0; level < levels; ++level) {
    const std::vector<T>& items = sketch.levels_[level] =
        reader.several<T>(starts[level + 1] - starts[level]);
    reader.require(std::ranges::none_of(items, [](T item) { return std::isnan(item); }));
    sketch.retained_ += items.size();
    weight += Int128{items.size()} << level;
  }
  reader.require(weight == sketch.count_ && weight < Int128{1} << 60);
  std::ranges::reverse(sketch.levels_[0]);
  return sketch;
}

/// The levels lie end to end at the top of an array of `capacity_` items, and the first fills downwards.
template <class T>
std::string KllSketch<T>::write() const {
  std::string out;
  if (count_ == 0) put_bytes(out, KllHeader{2, 1, kKllFamily, kNoValues, k_, kLeastWidth, 0});
  if (count_ == 1) put_bytes(out, KllHeader{2, 2, kKllFamily, kOneValue, k_, kLeastWidth, 0}, min_);
  if (count_ < 2) return out;
  put_bytes(out, KllHeader{5, 1, kKllFamily, 0, k_, kLeastWidth, 0}, count_, least_k_,
            static_cast<uint16_t>(levels_.size()));
  for (size_t start = capacity_ - retained_; const std::vector<T>& items : levels_) {
    put_bytes(out, static_cast<uint32_t>(start));
    start += items.size();
  }
  put_bytes(out, min_, max_);
  put_all(out, std::vector<T>(levels_[0].rbegin(), levels_[0].rend()));
  for (size_t level = 1; level < levels_.size(); ++level) put_all(out, levels_[level]);
  return out;
}

template <class T>
T KllSketch<T>::quantile(double rank) const {
  double wanted = rank * static_cast<double>(count_);
  if (count_ <= 10'000'000) wanted = std::round(wanted * 1e7) / 1e7;
  if (wanted <= 1 || rank == 1) return rank == 1 ? max_ : min_;
  std::vector<std::pair<T, int64_t>> weighted;
  for (size_t level = 0; level < levels_.size(); ++level) {
    for (const T item : levels_[level]) weighted.emplace_back(item, int64_t{1} << level);
  }
  std::ranges::sort(weighted);
  for (int64_t seen = 0; const auto& [item, weight] : weighted) {
    seen += weight;
    if (static_cast<double>(seen) >= wanted) return item;
  }
  return max_;
}

template <class T>
double KllSketch<T>::rank(T value) const {
  int64_t weight = 0;
  for (size_t level = 0; level < levels_.size(); ++level)
    weight += std::ranges::count_if(levels_[level], [&](T item) { return item <= value; }) << level;
  return static_cast<double>(weight) / static_cast<double>(count_);
}

template <class T>
std::string KllSketch<T>::describe() const {
  const auto percent = [&](double factor, double power) {
    return format_decimal(std::llround(1e5 * factor / std::pow(least_k_, power)), 3) + '%';
  };
  const auto item = [&](T value) -> std::string {
    if constexpr (std::is_floating_point_v<T>)
      return count_ == 0 ? "NaN" : format_real(value);
    else
      return count_ == 0 ? "NaN" : std::to_string(value);
  };
  const auto truth = [](bool holds) { return holds ? "true" : "false"; };
  const std::string_view reals = sizeof(T) == 4 ? "Floats" : "Doubles";
  std::string text = str_cat("\n### KllKll", std::is_integral_v<T> ? "Longs" : reals, "Sketch Summary:\n");
  const auto line = [&](std::string_view name, const auto& value) {
    text += str_cat("   ", name, std::string(23 - name.size(), ' '), ": ", value, '\n');
  };
  line("K", k_);
  line("Dynamic min K", least_k_);
  line("M", int{kLeastWidth});
  line("N", count_);
  line("Epsilon", percent(2.296, 0.9723));
  line("Epsilon PMF", percent(2.446, 0.9433));
  line("Empty", truth(count_ == 0));
  line("Estimation Mode", truth(levels_.size() > 1));
  line("Levels", levels_.size());
  line("Level 0 Sorted", truth(false));
  line("Capacity Items", capacity_);
  line("Retained Items", retained_);
  line("Free Space", capacity_ - retained_);
  line("ReadOnly", truth(false));
  line("Updatable Storage Bytes", 24 + (4 * levels_.size()) + ((capacity_ + 2) * sizeof(T)));
  line("Compact Storage Bytes", write().size());
  line("Min Item", item(min_));
  line("Max Item", item(max_));
  return text + "### End sketch summary\n";
}

template class KllSketch<int64_t>;
template class KllSketch<float>;
template class KllSketch<double>;
}  // namespace skiff
