#pragma once
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace skiff {
/// The HLL sketch of Apache DataSketches. A small one holds *coupons*, each a 26-bit address and a value, in
/// a list and then a hash set; a large one holds a register for each of 2^lg_k buckets.
class HllSketch {
 public:
  static constexpr int kMinLgK = 4;
  static constexpr int kMaxLgK = 21;

  explicit HllSketch(int lg_k) : lg_k_(lg_k) {}
  /// Reads any of the forms with 4, 6 or 8 bits a register. Throws HLL_INVALID_INPUT_SKETCH_BUFFER.
  static HllSketch read(std::string_view bytes);
  /// The updatable form with 8 bits a register.
  std::string write() const;

  int lg_k() const { return lg_k_; }
  size_t bytes() const { return registers_.size() + (coupons_.size() * sizeof(uint32_t)); }
  void add(const std::array<uint64_t, 2>& hash);
  void unite(const HllSketch& other);
  double estimate() const;

 private:
  bool is_list() const { return coupons_.size() == 8; }
  void add_coupon(uint32_t coupon);
  bool place_coupon(uint32_t coupon);
  void raise_register(uint32_t address, uint8_t value);
  void fold_to(int lg_k);
  void recount();
  double estimate_from_registers() const;

  int lg_k_;
  std::vector<uint32_t> coupons_ = std::vector<uint32_t>(8);  ///< 0 is a free slot.
  uint32_t coupon_count_ = 0;
  std::vector<uint8_t> registers_;
  double running_estimate_ = 0;     ///< The "historic inverse probability", void once `merged_`.
  std::array<double, 2> powers_{};  ///< The sums of 2^-register, for registers below 32 and for the rest.
  bool merged_ = false;
};

/// Measured by the DataSketches project: the raw estimates that go with 257 evenly spaced true counts.
std::span<const double> hll_raw_estimates(int lg_k);
/// The same for coupons: some numbers of them, and the true counts.
extern const std::array<double, 40> kCouponCounts;
extern const std::array<double, 40> kCouponEstimates;
}  // namespace skiff
