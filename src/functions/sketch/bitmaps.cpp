#include <algorithm>
#include <bit>

#include "functions/aggregate/families.h"
#include "functions/aggregate/group_state.h"
#include "functions/sketch/family.h"

// Exact distinct counts, by a bitmap for each bucket of 32,768 integers.
namespace skiff {
namespace {
using enum TypeId;
constexpr int64_t kBitmapBytes = 4096;
constexpr int64_t kBitmapBits = kBitmapBytes * 8;

class Bitmap final : public GroupState {
 public:
  explicit Bitmap(bool intersects)
      : intersects_(intersects), bits_(kBitmapBytes, intersects ? '\xff' : '\0') {}

  void add(const Row& row) override {
    if (row[0].vector->physical == Physical::kString) return merge(row[0].text());
    const auto position = row[0].slot<int64_t>();
    if (position < 0 || position >= kBitmapBits)
      throw SparkError(ErrorKind::kArrayIndexOutOfBounds, "INVALID_BITMAP_POSITION",
                       str_cat("A bitmap has the positions 0 to ", kBitmapBits - 1, ", not ", position, '.'));
    bits_[position / 8] = static_cast<char>(bits_[position / 8] | (1 << (position % 8)));
  }
  std::string save() override { return bits_; }
  void merge(std::string_view saved) override {
    const size_t size = std::min(saved.size(), bits_.size());
    for (size_t i = 0; i < size; ++i)
      bits_[i] = static_cast<char>(intersects_ ? bits_[i] & saved[i] : bits_[i] | saved[i]);
    if (intersects_) std::ranges::fill(std::span(bits_).subspan(size), 0);
  }
  void finish(VectorBuilder& out) override { out.append_string(bits_); }
  size_t bytes() const override { return bits_.size(); }

 private:
  bool intersects_;
  std::string bits_;
};

AggregateFunction bind_bitmap(const CallSite& call) {
  const Type input = coerced_argument(call, 0, call.name == "bitmap_construct_agg" ? kLong : kBinary);
  if (input.is(kBinary) && !type_of(call, 0).is(kBinary)) throw_unexpected_type(call, 0, "BINARY");
  return aggregate_from({std::string(call.name), {input}, kBinary, false},
                        Bitmap(call.name == "bitmap_and_agg"));
}

ScalarFunction bind_bitmap_count(const CallSite& call) {
  if (!type_of(call, 0).is(kBinary)) throw_unexpected_type(call, 0, "BINARY");
  return bind_scalar(call, {kBinary}, kLong, lift([](std::string_view bits) {
                       int64_t count = 0;
                       for (const uint8_t byte : bits) count += std::popcount(byte);
                       return count;
                     }));
}
}  // namespace

void register_bitmaps(FunctionRegistry& registry) {
  registry.add({"bitmap_bucket_number"},
               fixed("The bucket of bitmaps that holds the integer.", {kLong}, kLong, lift([](int64_t value) {
                       return value > 0 ? 1 + ((value - 1) / kBitmapBits) : value / kBitmapBits;
                     })));
  registry.add(
      {"bitmap_bit_position"},
      fixed("The integer's position in its bucket's bitmap.", {kLong}, kLong, lift([](int64_t value) {
              return value > 0 ? (value - 1) % kBitmapBits : -(value % kBitmapBits);
            })));
  registry.add({"bitmap_count"}, overloaded("The number of bits that are set.", 1, 1, bind_bitmap_count));
  registry.add({"bitmap_construct_agg"}, {1, 1, "The bitmap with these positions set.", bind_bitmap});
  registry.add({"bitmap_or_agg"}, {1, 1, "The union of the bitmaps.", bind_bitmap});
  registry.add({"bitmap_and_agg"}, {1, 1, "The intersection of the bitmaps.", bind_bitmap});
}
}  // namespace skiff
