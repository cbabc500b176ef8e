#include <cfloat>
#include <cmath>

#include "functions/aggregate/group_state.h"
#include "functions/collection/family.h"

// The vector_ functions, of arrays of floats. An array with a null in it has no value as a vector.
namespace skiff {
namespace {
using enum TypeId;
using Floats = std::span<const float>;

Type float_array(const CallSite& call, size_t index) {
  const Type& type = type_of(call, index);
  if (!type.is(kArray) || !type.element().is(kFloat)) throw_unexpected_type(call, index, "ARRAY<FLOAT>");
  return type;
}

Floats floats_of(const Cell& array) {
  const auto range = array.slot<ListRange>();
  return {array.vector->children[0]->data<float>() + range.offset, range.size};
}

void check_dimensions(size_t left, size_t right) {
  if (left != right)
    throw SparkError(ErrorKind::kRuntime, "VECTOR_DIMENSION_MISMATCH",
                     str_cat("The vectors have ", left, " and ", right, " dimensions."));
}

/// Spark adds eight terms at a time, which decides the rounding.
template <class Term>
float sum_terms(size_t size, const Term& term) {
  float total = 0;
  size_t i = 0;
  for (; i + 8 <= size; i += 8) {
    float part = term(i);
    for (size_t j = 1; j < 8; ++j) part += term(i + j);
    total += part;
  }
  for (; i < size; ++i) total += term(i);
  return total;
}

float inner_product(Floats left, Floats right) {
  return sum_terms(left.size(), [&](size_t i) { return left[i] * right[i]; });
}

FunctionEntry of_two_vectors(std::string_view description, std::optional<float> (*measure)(Floats, Floats)) {
  return overloaded(description, 2, 2, [measure](const CallSite& call) {
    return bind_rows(
        call, {float_array(call, 0), float_array(call, 1)}, kFloat,
        [measure](const Row& row, VectorBuilder& out) {
          check_dimensions(row[0].list().size(), row[1].list().size());
          if (row[0].list().has_null() || row[1].list().has_null()) return out.append_null();
          const std::optional<float> result = measure(floats_of(row[0]), floats_of(row[1]));
          result ? out.append_slot(*result) : out.append_null();
        },
        kNullable | kRaises);
  });
}

float norm(Floats vector, float degree) {
  if (degree == 2) return std::sqrt(inner_product(vector, vector));
  if (degree == 1) return sum_terms(vector.size(), [&](size_t i) { return std::abs(vector[i]); });
  if (degree != HUGE_VALF)
    throw SparkError(ErrorKind::kRuntime, "INVALID_VECTOR_NORM_DEGREE",
                     "A norm's degree must be 1, 2 or infinity.");
  float greatest = 0;
  for (const float value : vector) greatest = std::max(greatest, std::abs(value));
  return greatest;
}

ScalarFunction bind_norm(const CallSite& call) {
  const Type vector = float_array(call, 0);
  if (call.arguments.size() > 1 && !type_of(call, 1).is(kFloat)) throw_unexpected_type(call, 1, "FLOAT");
  const bool scales = call.name == "vector_normalize";
  return bind_rows(
      call, {vector, kFloat}, scales ? Type::array(kFloat) : kFloat,
      [scales](const Row& row, VectorBuilder& out) {
        const Floats values = floats_of(row[0]);
        const float length = norm(values, row.width() > 1 ? row[1].slot<float>() : 2);
        if (row[0].list().has_null() || (scales && !values.empty() && length < FLT_MIN))
          return out.append_null();
        if (!scales) return out.append_slot(length);
        for (const float value : values) out.child().append_slot(value / length);
        out.close_row();
      },
      kNullable | kRaises);
}

/// A sum, or a running mean.
class VectorTotal final : public GroupState {
 public:
  explicit VectorTotal(bool averages) : averages_(averages) {}

  void add(const Row& row) override {
    if (!row[0].list().has_null()) take(floats_of(row[0]), 1);
  }
  std::string save() override {
    std::string saved;
    put_bytes(saved, count_);
    put_all(saved, totals_);
    return saved;
  }
  void merge(std::string_view saved) override {
    StateReader reader(saved);
    if (const auto count = reader.next<int64_t>(); count > 0) take(reader.rest<float>(), count);
  }
  void finish(VectorBuilder& out) override {
    if (count_ == 0) return out.append_null();
    for (const float total : totals_) out.child().append_slot(total);
    out.close_row();
  }
  size_t bytes() const override { return totals_.size() * sizeof(float); }

 private:
  void take(Floats values, int64_t count) {
    count_ += count;
    if (count_ == count) return totals_.assign(values.begin(), values.end());
    check_dimensions(totals_.size(), values.size());
    const float weight = static_cast<float>(count) / static_cast<float>(count_);
    for (size_t i = 0; i < values.size(); ++i)
      totals_[i] += averages_ ? (values[i] - totals_[i]) * weight : values[i];
  }

  bool averages_;
  int64_t count_ = 0;
  std::vector<float> totals_;
};

AggregateFunction bind_vector_total(const CallSite& call) {
  return aggregate_from({std::string(call.name), {float_array(call, 0)}, Type::array(kFloat, false)},
                        VectorTotal(call.name == "vector_avg"));
}
}  // namespace

void register_float_vectors(FunctionRegistry& registry) {
  using Result = std::optional<float>;
  registry.add({"vector_inner_product"},
               of_two_vectors("The dot product of two arrays of floats.",
                              [](Floats left, Floats right) { return Result(inner_product(left, right)); }));
  registry.add(
      {"vector_l2_distance"},
      of_two_vectors("The Euclidean distance between two arrays of floats.", [](Floats left, Floats right) {
        return Result(std::sqrt(
            sum_terms(left.size(), [&](size_t i) { return (left[i] - right[i]) * (left[i] - right[i]); })));
      }));
  registry.add(
      {"vector_cosine_similarity"},
      of_two_vectors("The cosine of the angle between two arrays of floats.", [](Floats left, Floats right) {
        const float lengths = std::sqrt(inner_product(left, left) * inner_product(right, right));
        return lengths < FLT_MIN ? Result() : inner_product(left, right) / lengths;
      }));
  registry.add({"vector_norm"},
               overloaded("The norm of an array of floats, of degree 1, 2 or infinity.", 1, 2, bind_norm));
  registry.add({"vector_normalize"}, overloaded("The array of floats divided by its norm.", 1, 2, bind_norm));
  registry.add({"vector_sum"},
               {1, 1, "The sum of the arrays of floats, element by element.", bind_vector_total});
  registry.add({"vector_avg"},
               {1, 1, "The mean of the arrays of floats, element by element.", bind_vector_total});
}
}  // namespace skiff
