#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace skiff {
/// The KLL quantile sketch of Apache DataSketches, for int64_t, float or double. An item of level `i` stands
/// for 2^i values.
template <class T>
class KllSketch {
 public:
  explicit KllSketch(uint16_t k);
  /// Reads the compact form. Throws KLL_INVALID_INPUT_SKETCH_BUFFER.
  static KllSketch read(std::string_view bytes);
  std::string write() const;

  uint16_t k() const { return k_; }
  int64_t count() const { return count_; }
  size_t bytes() const { return retained_ * sizeof(T) * 2; }
  void add(T value);
  void merge(const KllSketch& other);
  /// Both require a sketch that is not empty.
  T quantile(double rank) const;
  double rank(T value) const;
  /// Its size and error, for people to read.
  std::string describe() const;

 private:
  size_t capacity_of(size_t level) const;
  void add_level();
  void halve_a_level();

  uint16_t k_;
  uint16_t least_k_;  ///< Of all sketches merged into it, which bounds its accuracy.
  int64_t count_ = 0;
  T min_{};
  T max_{};
  std::vector<std::vector<T>> levels_;  ///< All but the first are sorted.
  size_t retained_ = 0;
  size_t capacity_ = 0;
};
}  // namespace skiff
