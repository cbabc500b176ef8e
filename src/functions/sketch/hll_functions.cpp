#include <cmath>

#include "functions/aggregate/group_state.h"
#include "functions/sketch/family.h"
#include "functions/sketch/hll_sketch.h"
#include "functions/sketch/item_hash.h"

namespace skiff {
namespace {
using enum TypeId;
constexpr int kDefaultLgK = 12;

void check_same_size(const HllSketch& left, const HllSketch& right) {
  if (left.lg_k() == right.lg_k()) return;
  throw SparkError(ErrorKind::kRuntime, "HLL_UNION_DIFFERENT_LG_K",
                   str_cat("The sketches have an lgConfigK of ", left.lg_k(), " and ", right.lg_k(),
                           ". Pass true as the last argument to unite them even so."));
}

/// Takes items if it starts with a sketch, and else sketches.
class HllState final : public GroupState {
 public:
  HllState(std::optional<HllSketch> sketch, bool any_size)
      : sketch_(std::move(sketch)), takes_items_(sketch_.has_value()), any_size_(any_size) {}

  void add(const Row& row) override {
    if (!takes_items_) return unite(HllSketch::read(row[0].text()));
    if (const auto hash = sketch_hash(row[0]); hash && sketch_) sketch_->add(*hash);
  }
  std::string save() override { return sketch_ ? sketch_->write() : ""; }
  void merge(std::string_view saved) override {
    if (!saved.empty()) unite(HllSketch::read(saved));
  }
  void finish(VectorBuilder& out) override {
    out.append_string(sketch_ ? save() : HllSketch(kDefaultLgK).write());
  }
  size_t bytes() const override { return sketch_ ? sketch_->bytes() : 0; }

 private:
  void unite(const HllSketch& other) {
    if (!sketch_) sketch_.emplace(other.lg_k());
    if (!any_size_) check_same_size(*sketch_, other);
    sketch_->unite(other);
  }

  std::optional<HllSketch> sketch_;
  bool takes_items_;
  bool any_size_;
};

AggregateFunction bind_hll_sketch_agg(const CallSite& call) {
  require_sketch_item(call, false);
  require_type(call, 1, kInt);
  const std::optional<Value> given =
      call.arguments.size() > 1 ? call.arguments[1].constant : Value::of_int(kDefaultLgK);
  if (!given)
    throw SparkError(ErrorKind::kRuntime, "HLL_K_MUST_BE_CONSTANT", "lgConfigK must be a constant.");
  const auto lg_k = static_cast<int>(given->as_long());
  if (lg_k < HllSketch::kMinLgK || lg_k > HllSketch::kMaxLgK)
    throw SparkError(ErrorKind::kRuntime, "HLL_INVALID_LG_K",
                     str_cat("lgConfigK must be from 4 to 21, not ", lg_k, '.'));
  return aggregate_from({"hll_sketch_agg", types_of(call), kBinary, false}, HllState(HllSketch(lg_k), true));
}

AggregateFunction bind_hll_union_agg(const CallSite& call) {
  require_type(call, 0, kBinary);
  require_type(call, 1, kBoolean);
  return aggregate_from({"hll_union_agg", types_of(call), kBinary, false},
                        HllState({}, call.arguments.size() > 1 && constant_argument(call, 1).is_true()));
}

ScalarFunction bind_hll_union(const CallSite& call) {
  for (size_t i = 0; i < 3; ++i) require_type(call, i, i < 2 ? kBinary : kBoolean);
  return bind_rows(
      call, {kBinary, kBinary, kBoolean}, kBinary,
      [](const Row& row, VectorBuilder& out) {
        const HllSketch left = HllSketch::read(row[0].text());
        const HllSketch right = HllSketch::read(row[1].text());
        if (row.width() < 3 || row[2].slot<int8_t>() == 0) check_same_size(left, right);
        HllSketch both(std::min(left.lg_k(), right.lg_k()));
        both.unite(left);
        both.unite(right);
        out.append_string(both.write());
      },
      kRaises);
}

ScalarFunction bind_hll_estimate(const CallSite& call) {
  require_type(call, 0, kBinary);
  return bind_scalar(
      call, {kBinary}, kLong,
      lift([](std::string_view bytes) { return std::llround(HllSketch::read(bytes).estimate()); }), kRaises);
}
}  // namespace

void register_hll_functions(FunctionRegistry& registry) {
  registry.add(
      {"hll_sketch_agg"},
      {1, 2, "A DataSketches HLL sketch of the values, with 2^lgConfigK buckets.", bind_hll_sketch_agg});
  registry.add({"hll_union_agg"}, {1, 2, "The union of the HLL sketches.", bind_hll_union_agg});
  registry.add({"hll_union"}, overloaded("The union of two HLL sketches.", 2, 3, bind_hll_union));
  registry.add(
      {"hll_sketch_estimate"},
      overloaded("The number of distinct values that an HLL sketch estimates.", 1, 1, bind_hll_estimate));
}
}  // namespace skiff
