#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace skiff {
/// What goes with each hash: nothing in a Theta sketch, and a number in a Tuple sketch.
enum class Summary : uint8_t { kNone, kDouble, kInteger };

/// How the summaries of one key combine. The numbers are those of the stored form.
struct SummaryRule {
  enum Mode : uint8_t { kSum, kMin, kMax, kAlwaysOne };

  Summary summary = Summary::kNone;
  Mode mode = kSum;

  double neutral() const;
  double combine(double left, double right) const;
};

/// The Theta and Tuple sketches of Apache DataSketches: all the distinct hashes below a threshold, theta.
struct ThetaSketch {
  static constexpr uint64_t kMaxTheta = INT64_MAX;

  struct Entry {
    uint64_t hash;
    double summary;
  };

  std::vector<Entry> entries;  ///< Ascending, but while a `ThetaBuilder` has them.
  uint64_t theta = kMaxTheta;

  /// Throws the INVALID_INPUT_SKETCH_BUFFER error of its family.
  static ThetaSketch read(std::string_view bytes, const SummaryRule& rule);
  /// The compact form, which for a Theta sketch is compressed.
  std::string write(const SummaryRule& rule) const;

  bool is_empty() const { return entries.empty() && theta == kMaxTheta; }
  double fraction() const { return static_cast<double>(theta) / static_cast<double>(kMaxTheta); }
  double estimate() const { return static_cast<double>(entries.size()) / fraction(); }
  void intersect(const ThetaSketch& other, const SummaryRule& rule);
  void subtract(const ThetaSketch& other);
};

/// Keeps the least 2^lg_k of the hashes and sketches that it is given, whatever their order.
class ThetaBuilder {
 public:
  ThetaBuilder(int lg_k, SummaryRule rule) : limit_(size_t{1} << lg_k), rule_(rule) {}

  void add(ThetaSketch::Entry entry);
  void unite(const ThetaSketch& other);
  const ThetaSketch& result();
  size_t bytes() const { return sketch_.entries.capacity() * sizeof(ThetaSketch::Entry); }

 private:
  size_t limit_;
  SummaryRule rule_;
  ThetaSketch sketch_;
  ptrdiff_t sorted_ = 0;  ///< The entries after these are not yet in order.
};
}  // namespace skiff
