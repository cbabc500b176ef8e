#include "functions/sketch/hll_sketch.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

#include "functions/aggregate/group_state.h"

namespace skiff {
namespace {
constexpr uint32_t kAddressMask = (1U << 26) - 1;
constexpr uint8_t kHllFamily = 7;
constexpr uint8_t kIsEmpty = 4;
constexpr uint8_t kIsCompact = 8;
constexpr uint8_t kIsMerged = 16;

struct HllHeader {
  uint8_t header_ints;
  uint8_t version;
  uint8_t family;
  uint8_t lg_k;
  uint8_t lg_slots;
  uint8_t flags;
  uint8_t count_or_least;  ///< A list's coupons, or the least register.
  uint8_t form;            ///< List, set or registers; above that, 4, 6 or 8 bits a register.
};

double inverse_power(uint8_t exponent) { return std::bit_cast<double>(uint64_t{1023U - exponent} << 52); }

/// Lagrange's cubic through the four points nearest to `x`.
template <class YOf>
double interpolate(std::span<const double> xs, double x, const YOf& y_of) {
  const size_t first =
      std::clamp<ptrdiff_t>(std::ranges::upper_bound(xs, x) - xs.begin() - 2, 0, std::ssize(xs) - 4);
  double sum = 0;
  for (size_t i = first; i < first + 4; ++i) {
    double above = 1;
    double below = 1;
    for (size_t j = first; j < first + 4; ++j) {
      above *= j == i ? 1 : x - xs[j];
      below *= j == i ? 1 : xs[i] - xs[j];
    }
    sum += y_of(i) * above / below;
  }
  return sum;
}

double harmonic_number(int64_t count) {
  double sum = 0;
  if (count < 25) {
    for (int64_t i = 1; i <= count; ++i) sum += 1.0 / static_cast<double>(i);
    return sum;
  }
  const auto x = static_cast<double>(count);
  const double square = 1 / (x * x);
  return std::log(x) + std::numbers::egamma + (1 / (2 * x)) - (square / 12) + (square * square / 120) -
         (square * square * square / 252);
}

/// With 4 bits, a register counts from the least, and those that do not fit follow as coupons.
std::vector<uint8_t> read_registers(StateReader& reader, const HllHeader& header, uint32_t exceptions) {
  const size_t size = size_t{1} << header.lg_k;
  const size_t bits = 4 + (2 * (header.form >> 2));
  const std::vector<uint8_t> packed = reader.several<uint8_t>((size * bits / 8) + (bits == 6 ? 1 : 0));
  std::vector<uint8_t> registers(size);
  for (size_t i = 0; i < size; ++i) {
    const unsigned pair = packed[i * bits / 8] | (bits == 6 ? packed[(i * bits / 8) + 1] << 8 : 0);
    registers[i] = ((pair >> (i * bits % 8)) & ((1U << bits) - 1)) + (bits == 4 ? header.count_or_least : 0);
    reader.require(registers[i] < 80);
  }
  for (const uint32_t coupon : reader.several<uint32_t>(exceptions > 0 ? reader.left() / 4 : 0)) {
    if (coupon != 0) registers[coupon & (size - 1)] = coupon >> 26;
  }
  return registers;
}
}  // namespace

HllSketch HllSketch::read(std::string_view bytes) {
  StateReader reader(bytes, "HLL_INVALID_INPUT_SKETCH_BUFFER");
  const auto header = reader.next<HllHeader>();
  const int form = header.form & 3;
  reader.require(header.version == 1 && header.family == kHllFamily && header.lg_k >= kMinLgK &&
                 header.lg_k <= kMaxLgK && form < 3 && header.form < 12 && header.lg_slots <= kMaxLgK);
  HllSketch sketch(header.lg_k);
  if (form < 2) {
    const size_t count = form == 0 ? header.count_or_least : reader.next<uint32_t>();
    const bool whole_table = form == 1 && (header.flags & kIsCompact) == 0;
    const auto coupons = reader.several<uint32_t>(whole_table ? size_t{1} << header.lg_slots : count);
    for (const uint32_t coupon : coupons) sketch.add_coupon(coupon);
    // The table's own layout is kept, as the order of its coupons shapes later estimates.
    if (whole_table && coupons.size() == sketch.coupons_.size() && !sketch.is_list() &&
        coupons.size() - std::ranges::count(coupons, 0U) == sketch.coupon_count_)
      sketch.coupons_ = coupons;
    return sketch;
  }
  sketch.running_estimate_ = reader.next<double>();
  reader.take(20);
  sketch.registers_ = read_registers(reader, header, reader.next<uint32_t>());
  sketch.coupons_.clear();
  sketch.merged_ = (header.flags & kIsMerged) != 0;
  sketch.recount();
  return sketch;
}

std::string HllSketch::write() const {
  std::string out;
  HllHeader header{2, 1, kHllFamily, static_cast<uint8_t>(lg_k_), 0, 0, 0, 8};
  if (registers_.empty()) {
    header.lg_slots = std::countr_zero(coupons_.size());
    header.flags = coupon_count_ == 0 ? kIsEmpty : 0;
    if (is_list()) {
      header.count_or_least = coupon_count_;
      put_bytes(out, header);
    } else {
      header.header_ints = 3;
      header.form |= 1;
      put_bytes(out, header, coupon_count_);
    }
    put_all(out, coupons_);
    return out;
  }
  header.header_ints = 10;
  header.form |= 2;
  header.flags = merged_ ? kIsMerged : 0;
  header.count_or_least = merged_ ? std::ranges::min(registers_) : 0;
  put_bytes(out, header, merged_ ? 0.0 : running_estimate_, powers_,
            static_cast<int32_t>(std::ranges::count(registers_, header.count_or_least)), int32_t{0});
  put_all(out, registers_);
  return out;
}

void HllSketch::add(const std::array<uint64_t, 2>& hash) {
  add_coupon((static_cast<uint32_t>(std::min(std::countl_zero(hash[1]), 62) + 1) << 26) |
             (hash[0] & kAddressMask));
}

bool HllSketch::place_coupon(uint32_t coupon) {
  const size_t mask = coupons_.size() - 1;
  const size_t stride = is_list() ? 1 : ((coupon & kAddressMask) >> std::countr_zero(coupons_.size())) | 1;
  size_t slot = is_list() ? 0 : coupon & mask;
  while (coupons_[slot] != 0 && coupons_[slot] != coupon) slot = (slot + stride) & mask;
  return std::exchange(coupons_[slot], coupon) == 0;
}

void HllSketch::add_coupon(uint32_t coupon) {
  if (!registers_.empty()) return raise_register(coupon, coupon >> 26);
  if (coupon == 0 || !place_coupon(coupon)) return;
  ++coupon_count_;
  if (is_list() ? coupon_count_ < 8 : size_t{coupon_count_} * 4 <= coupons_.size() * 3) return;
  const size_t slots = std::max<size_t>(coupons_.size() * 2, 32);
  if (slots <= size_t{1} << (lg_k_ - 3)) {
    for (const uint32_t kept : std::exchange(coupons_, std::vector<uint32_t>(slots))) {
      if (kept != 0) place_coupon(kept);
    }
    return;
  }
  const double so_far = estimate();
  registers_.resize(size_t{1} << lg_k_);
  recount();
  for (const uint32_t kept : std::exchange(coupons_, {})) raise_register(kept, kept >> 26);
  running_estimate_ = so_far;
}

void HllSketch::raise_register(uint32_t address, uint8_t value) {
  uint8_t& kept = registers_[address & (registers_.size() - 1)];
  if (value <= kept) return;
  running_estimate_ += static_cast<double>(registers_.size()) / (powers_[0] + powers_[1]);
  powers_[kept < 32 ? 0 : 1] -= inverse_power(kept);
  powers_[value < 32 ? 0 : 1] += inverse_power(value);
  kept = value;
}

void HllSketch::recount() {
  powers_ = {};
  for (const uint8_t value : registers_) powers_[value < 32 ? 0 : 1] += inverse_power(value);
}

void HllSketch::fold_to(int lg_k) {
  if (lg_k >= lg_k_) return;
  lg_k_ = lg_k;
  const size_t size = size_t{1} << lg_k;
  for (size_t i = size; i < registers_.size(); ++i)
    registers_[i % size] = std::max(registers_[i % size], registers_[i]);
  registers_.resize(size);
  recount();
}

void HllSketch::unite(const HllSketch& other) {
  if (other.registers_.empty()) {
    if (registers_.empty() && coupon_count_ == 0 && lg_k_ == other.lg_k_) *this = other;
    for (const uint32_t coupon : other.coupons_) add_coupon(coupon);
  } else if (registers_.empty()) {
    const HllSketch small = std::exchange(*this, other);
    fold_to(small.lg_k_);
    unite(small);
  } else {
    fold_to(other.lg_k_);
    for (uint32_t i = 0; i < other.registers_.size(); ++i) raise_register(i, other.registers_[i]);
    merged_ = true;
  }
}

double HllSketch::estimate() const {
  if (!registers_.empty()) return merged_ ? estimate_from_registers() : running_estimate_;
  return std::max<double>(
      coupon_count_, interpolate(kCouponCounts, coupon_count_, [](size_t i) { return kCouponEstimates[i]; }));
}

/// Flajolet's estimate corrected by the table, or while many registers are 0, the coupon collector's.
double HllSketch::estimate_from_registers() const {
  constexpr double kSmallFactors[] = {0.673, 0.697, 0.709};
  constexpr double kSmallStrides[] = {1, 2, 3};
  constexpr double kSmallCrossovers[] = {0.718, 0.672, 0.64};
  const auto k = static_cast<double>(registers_.size());
  const int place = lg_k_ - kMinLgK;
  const double raw =
      (place < 3 ? kSmallFactors[place] : 0.7213 / (1 + (1.079 / k))) * k * k / (powers_[0] + powers_[1]);
  const double stride = place < 3 ? kSmallStrides[place] : 5 * k / 128;
  const std::span<const double> table = hll_raw_estimates(lg_k_);
  if (raw < table.front()) return 0;
  if (raw > table.back()) return raw * (stride * static_cast<double>(table.size() - 1) / table.back());
  const double corrected = interpolate(table, raw, [&](size_t i) { return stride * static_cast<double>(i); });
  if (corrected > 3 * k) return corrected;
  const int64_t zeros = std::ranges::count(registers_, 0);
  const double linear =
      k * (zeros == 0 ? std::log(k / 0.5) : harmonic_number(std::ssize(registers_)) - harmonic_number(zeros));
  return (corrected + linear) / 2 > kSmallCrossovers[std::min(place, 2)] * k ? corrected : linear;
}
}  // namespace skiff
