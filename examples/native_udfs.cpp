// Native functions for Skiff. With skiff_udf.h in the folder INCLUDE:
//
//   c++ -O2 -shared -fPIC -I INCLUDE native_udfs.cpp -o native_udfs.so
//   skiff sql --native-udfs native_udfs.so -e "SELECT collatz_steps(27), count_vowels('Tallinn')"
#include <skiff_udf.h>

#include <array>
#include <memory>
#include <string_view>
#include <vector>

namespace {
bool is_null(const ArrowArray& column, int64_t row) {
  const auto* bits = static_cast<const uint8_t*>(column.buffers[0]);
  return bits != nullptr && ((bits[row / 8] >> (row % 8)) & 1) == 0;
}

/// A column of INT that is null where `source` is.
struct Integers {
  explicit Integers(const ArrowArray& source) : values(source.length) {
    if (const auto* bits = static_cast<const uint8_t*>(source.buffers[0]))
      validity.assign(bits, bits + ((source.length + 7) / 8));
    buffers = {validity.empty() ? nullptr : validity.data(), values.data()};
  }

  std::vector<int32_t> values;
  std::vector<uint8_t> validity;
  std::array<const void*, 2> buffers{};
};

void hand_over(std::unique_ptr<Integers> column, ArrowArray& result) {
  result = {};
  result.length = static_cast<int64_t>(column->values.size());
  result.null_count = column->validity.empty() ? 0 : -1;  // -1 stands for "not counted".
  result.n_buffers = 2;
  result.buffers = column->buffers.data();
  result.private_data = column.release();
  result.release = [](ArrowArray* array) {
    delete static_cast<Integers*>(array->private_data);
    array->release = nullptr;
  };
}

const char* collatz_steps(const ArrowArray* arguments, ArrowArray* result) {
  const ArrowArray& starts = *arguments->children[0];
  auto steps = std::make_unique<Integers>(starts);
  for (int64_t row = 0; row < starts.length; ++row) {
    if (is_null(starts, row)) continue;
    int64_t number = static_cast<const int32_t*>(starts.buffers[1])[row];
    if (number < 1) return "the start must be positive";
    for (; number != 1; ++steps->values[row]) number = number % 2 == 0 ? number / 2 : (3 * number) + 1;
  }
  hand_over(std::move(steps), *result);
  return nullptr;
}

const char* count_vowels(const ArrowArray* arguments, ArrowArray* result) {
  const ArrowArray& texts = *arguments->children[0];
  const auto* offsets = static_cast<const int32_t*>(texts.buffers[1]);
  const auto* bytes = static_cast<const char*>(texts.buffers[2]);
  const auto is_vowel = [](char letter) {
    return std::string_view("aeiouAEIOU").find_first_of(letter) != std::string_view::npos;
  };
  auto counts = std::make_unique<Integers>(texts);
  for (int64_t row = 0; row < texts.length; ++row) {
    for (const char letter : std::string_view(bytes + offsets[row], offsets[row + 1] - offsets[row]))
      counts->values[row] += is_vowel(letter) ? 1 : 0;
  }
  hand_over(std::move(counts), *result);
  return nullptr;
}

constexpr std::array<SkiffFunction, 3> kFunctions{{
    {"collatz_steps", "How many steps of Collatz's rule lead to 1.", "start INT", "INT", collatz_steps},
    {"count_vowels", "How many ASCII vowels the text has.", "text STRING", "INT", count_vowels},
    {},
}};
}  // namespace

const SkiffFunction* skiff_functions_v1() { return kFunctions.data(); }
