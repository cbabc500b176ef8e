#include "functions/aggregate/families.h"
#include "functions/aggregate/group_state.h"
#include "functions/sketch/family.h"
#include "functions/sketch/item_hash.h"
#include "functions/sketch/kll_sketch.h"

// The kll_ functions. The end of a function's name tells the type of its items.
namespace skiff {
namespace {
using enum TypeId;
constexpr uint16_t kDefaultK = 200;

/// Calls `bind.operator()<T>(type)` for the items of the call.
template <class Bind>
auto with_item_type(const CallSite& call, const Bind& bind) {
  if (call.name.ends_with("bigint")) return bind.template operator()<int64_t>(kLong);
  if (call.name.ends_with("float")) return bind.template operator()<float>(kFloat);
  return bind.template operator()<double>(kDouble);
}

template <class T>
class KllState final : public GroupState {
 public:
  /// Without a k, it takes that of the first sketch.
  explicit KllState(std::optional<uint16_t> k) : sketch_(k.value_or(kDefaultK)), has_k_(k.has_value()) {}

  void add(const Row& row) override {
    if (row[0].vector->physical == Physical::kString) return take(KllSketch<T>::read(row[0].text()));
    sketch_.add(row[0].slot<T>());
  }
  std::string save() override { return has_k_ ? sketch_.write() : ""; }
  void merge(std::string_view saved) override {
    if (!saved.empty()) take(KllSketch<T>::read(saved));
  }
  void finish(VectorBuilder& out) override { out.append_string(sketch_.write()); }
  size_t bytes() const override { return sketch_.bytes(); }

 private:
  void take(const KllSketch<T>& other) {
    if (!has_k_) sketch_ = KllSketch<T>(other.k());
    has_k_ = true;
    sketch_.merge(other);
  }

  KllSketch<T> sketch_;
  bool has_k_;
};

uint16_t checked_k(const CallSite& call) {
  require_type(call, 1, kInt);
  if (constant_argument(call, 1).is_null()) throw_mismatch(call.name, "UNEXPECTED_NULL", "k is null");
  const int64_t k = constant_argument(call, 1).as_long();
  if (k < 8 || k > UINT16_MAX)
    throw_mismatch(call.name, "TYPE_CHECK_FAILURE_WITH_HINT", str_cat("k must be from 8 to 65535, not ", k));
  return static_cast<uint16_t>(k);
}

AggregateFunction bind_kll_aggregate(const CallSite& call) {
  return with_item_type(call, [&]<class T>(TypeId item) {
    const bool merges = call.name.contains("merge");
    const Type& input = type_of(call, 0);
    if (merges || !((item == kLong && input.is_integral()) || (item == kDouble && input.is(kFloat))))
      require_type(call, 0, merges ? kBinary : item);
    std::optional<uint16_t> k = merges ? std::nullopt : std::optional(kDefaultK);
    if (call.arguments.size() > 1) k = checked_k(call);
    Signature signature{std::string(call.name), types_of(call), kBinary, false};
    signature.argument_types[0] = merges ? kBinary : item;
    return aggregate_from(std::move(signature), KllState<T>(k));
  });
}

/// The second argument is one question or an array of them.
template <class T>
ScalarFunction bind_questions(const CallSite& call, TypeId question, TypeId answer,
                              void (*ask)(const KllSketch<T>&, const Cell&, VectorBuilder&)) {
  const bool several = type_of(call, 1).is(kArray);
  const Type questions = coerced_argument(call, 1, several ? Type::array(question) : question);
  constant_argument(call, 1);
  return bind_rows(
      call, {kBinary, questions}, several ? Type::array(answer, false) : answer,
      [=](const Row& row, VectorBuilder& out) {
        const auto sketch = KllSketch<T>::read(row[0].text());
        if (sketch.count() == 0)
          throw SparkError(ErrorKind::kRuntime, "KLL_INVALID_INPUT_SKETCH_BUFFER",
                           "An empty sketch has no quantiles or ranks.");
        if (!several) return ask(sketch, row[1], out);
        for (const Cell each : row[1].list()) ask(sketch, each, out.child());
        out.close_row();
      },
      kRaises);
}

template <class T>
void append_quantile(const KllSketch<T>& sketch, const Cell& rank, VectorBuilder& out) {
  const auto fraction = rank.slot<double>();
  if (!(fraction >= 0 && fraction <= 1))
    throw SparkError(ErrorKind::kRuntime, "KLL_SKETCH_INVALID_QUANTILE_RANGE",
                     "A quantile's rank must be from 0 to 1.");
  out.append_slot(sketch.quantile(fraction));
}

template <class T>
void append_rank(const KllSketch<T>& sketch, const Cell& value, VectorBuilder& out) {
  out.append_slot(sketch.rank(value.slot<T>()));
}

ScalarFunction bind_kll_function(const CallSite& call) {
  return with_item_type(call, [&]<class T>(TypeId item) {
    using Text = std::string_view;
    if (call.name.contains("quantile")) return bind_questions<T>(call, kDouble, item, append_quantile<T>);
    if (call.name.contains("rank")) return bind_questions<T>(call, item, kDouble, append_rank<T>);
    if (call.name.contains("get_n"))
      return bind_scalar(call, {kBinary}, kLong,
                         lift([](Text bytes) { return KllSketch<T>::read(bytes).count(); }), kRaises);
    if (call.name.contains("to_string"))
      return bind_scalar(call, {kBinary}, kString,
                         lift([](Text bytes) { return KllSketch<T>::read(bytes).describe(); }), kRaises);
    return bind_scalar(call, {kBinary}, kBinary, lift([](Text left, Text right) {
                         auto both = KllSketch<T>::read(left);
                         both.merge(KllSketch<T>::read(right));
                         return both.write();
                       }),
                       kRaises);
  });
}
}  // namespace

void register_kll_functions(FunctionRegistry& registry) {
  add_each(registry, {"kll_sketch_agg_bigint", "kll_sketch_agg_float", "kll_sketch_agg_double"},
           {1, 2, "A DataSketches KLL sketch of the values' quantiles, more exact for a greater k.",
            bind_kll_aggregate});
  add_each(registry, {"kll_merge_agg_bigint", "kll_merge_agg_float", "kll_merge_agg_double"},
           {1, 2, "The KLL sketches merged into one.", bind_kll_aggregate});
  add_each(registry, {"kll_sketch_merge_bigint", "kll_sketch_merge_float", "kll_sketch_merge_double"},
           overloaded("Two KLL sketches merged into one.", 2, 2, bind_kll_function));
  add_each(registry, {"kll_sketch_get_n_bigint", "kll_sketch_get_n_float", "kll_sketch_get_n_double"},
           overloaded("The number of values that went into a KLL sketch.", 1, 1, bind_kll_function));
  add_each(
      registry,
      {"kll_sketch_get_quantile_bigint", "kll_sketch_get_quantile_float", "kll_sketch_get_quantile_double"},
      overloaded("The value or values at these ranks, from 0 to 1, in a KLL sketch.", 2, 2,
                 bind_kll_function));
  add_each(registry,
           {"kll_sketch_get_rank_bigint", "kll_sketch_get_rank_float", "kll_sketch_get_rank_double"},
           overloaded("The fraction of a KLL sketch's values that are at most this value, or each of these.",
                      2, 2, bind_kll_function));
  add_each(registry,
           {"kll_sketch_to_string_bigint", "kll_sketch_to_string_float", "kll_sketch_to_string_double"},
           overloaded("A KLL sketch's size and error, as text.", 1, 1, bind_kll_function));
}
}  // namespace skiff
