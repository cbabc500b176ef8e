#include "functions/aggregate/families.h"
#include "functions/aggregate/group_state.h"
#include "functions/sketch/family.h"
#include "functions/sketch/frequent_items.h"

namespace skiff {
namespace {
using enum TypeId;
constexpr int32_t kDefaultTracked = 10'000;
constexpr int32_t kAsTheInputs = -1;

[[noreturn]] void throw_top_k(std::string_view reason, std::string_view message) {
  throw SparkError(ErrorKind::kRuntime, str_cat("APPROX_TOP_K_", reason), message);
}

Type checked_item_type(const CallSite& call, const Type& type) {
  if (!type.is(kBoolean) && !type.is_numeric() && !type.is(kString) && !is_datetime(type))
    throw_mismatch(call.name, "TYPE_CHECK_FAILURE_WITH_HINT",
                   str_cat("it cannot count values of ", type.sql()));
  return type;
}

/// Of the items of a first argument that `approx_top_k_accumulate` made.
Type item_type_in_state(const CallSite& call) {
  if (!type_of(call, 0).is(kStruct)) throw_unexpected_type(call, 0, "STRUCT");
  const Schema& fields = type_of(call, 0).fields();
  if (fields.size() != 4 || !fields[0].type.is(kBinary) || !fields[1].type.is(kInt) ||
      !fields[3].type.is(kString))
    throw_mismatch(call.name, "TYPE_CHECK_FAILURE_WITH_HINT",
                   "it needs a result of `approx_top_k_accumulate`");
  return checked_item_type(call, fields[2].type);
}

int32_t size_argument(const CallSite& call, size_t index, int32_t by_default) {
  if (index >= call.arguments.size()) return by_default;
  coerced_argument(call, index, kInt);
  if (!call.arguments[index].constant)
    throw_mismatch(call.name, "TYPE_CHECK_FAILURE_WITH_HINT",
                   str_cat("argument ", index + 1, " must be a constant"));
  const std::optional<Value> value = constant_as(call, index, kInt);
  if (!value) throw_top_k("NULL_ARG", "Neither k nor maxItemsTracked can be NULL.");
  if (value->as_long() <= 0 && value->as_long() != by_default)
    throw_top_k("NON_POSITIVE_ARG", "k and maxItemsTracked must be positive.");
  return static_cast<int32_t>(value->as_long());
}

void check_tracked(int32_t tracked, int32_t k) {
  if (tracked > 1'000'000)
    throw_top_k("MAX_ITEMS_TRACKED_EXCEEDS_LIMIT", "maxItemsTracked can be at most 1000000.");
  if (tracked < k)
    throw_top_k("MAX_ITEMS_TRACKED_LESS_THAN_K",
                str_cat("maxItemsTracked, ", tracked, ", is less than k, ", k, '.'));
}

Type top_items_type(const Type& item) {
  return Type::array(Type::structure({{"item", item}, {"count", kLong, false}}), false);
}

std::string item_ddl(const Type& item) {
  return item.is(kString) ? "item string not null" : str_cat("item ", item.sql(), " NOT NULL");
}

/// The sketch in a state, which a union with states of another type may have left under the wrong type.
std::string_view sketch_in_state(const Cell& state, const Type& item) {
  if (ascii_lower(state.field(3).text()) != ascii_lower(item_ddl(item)))
    throw_top_k("SKETCH_TYPE_NOT_MATCH",
                str_cat("A sketch of '", state.field(3).text(), "' is among sketches of ", item.sql(), '.'));
  return state.field(0).text();
}

class TopKState final : public GroupState {
 public:
  /// With a `k` of 0 the result is the state itself.
  TopKState(const Type& item, int32_t tracked, int32_t k)
      : item_(item),
        tracked_(tracked),
        adopts_size_(tracked == kAsTheInputs),
        k_(k),
        sketch_(item, adopts_size_ ? 1'000'000 : tracked) {}

  void add(const Row& row) override {
    if (row[0].vector->physical != Physical::kStruct) return sketch_.add(row[0]);
    take(row[0].field(1).slot<int32_t>(), sketch_in_state(row[0], item_));
  }
  void add_null() override { sketch_.add_null(); }
  std::string save() override {
    std::string saved;
    put_bytes(saved, tracked_);
    return saved + sketch_.write();
  }
  void merge(std::string_view saved) override {
    take(StateReader(saved).next<int32_t>(), saved.substr(sizeof(int32_t)));
  }
  void finish(VectorBuilder& out) override {
    if (k_ > 0) return sketch_.append_top(k_, out);
    out.child(0).append_string(sketch_.write());
    out.child(1).append_slot(tracked_);
    out.child(2).append_null();
    out.child(3).append_string(item_ddl(item_));
    out.close_row();
  }
  size_t bytes() const override { return sketch_.bytes(); }

 private:
  void take(int32_t tracked, std::string_view sketch) {
    if (tracked_ == kAsTheInputs) tracked_ = tracked;
    if (adopts_size_ && tracked != tracked_ && tracked != kAsTheInputs)
      throw_top_k("SKETCH_SIZE_NOT_MATCH", str_cat("The sketches track ", tracked_, " and ", tracked,
                                                   " items; name a size for the result."));
    sketch_.merge(FrequentItems::read(sketch, item_));
  }

  Type item_;
  int32_t tracked_;
  bool adopts_size_;
  int32_t k_;
  FrequentItems sketch_;
};

AggregateFunction bind_top_k(const CallSite& call) {
  const bool combines = call.name.ends_with("combine");
  const Type item = combines ? item_type_in_state(call) : checked_item_type(call, type_of(call, 0));
  const int32_t k = call.name == "approx_top_k" ? size_argument(call, 1, 5) : 0;
  const int32_t tracked = size_argument(call, k > 0 ? 2 : 1, combines ? kAsTheInputs : kDefaultTracked);
  if (tracked != kAsTheInputs) check_tracked(tracked, k);
  const Type state = Type::structure({{"sketch", kBinary, false},
                                      {"maxItemsTracked", kInt, false},
                                      {"itemDataType", item},
                                      {"itemDataTypeDDL", kString, false}});
  return aggregate_from({std::string(call.name), types_of(call), k > 0 ? top_items_type(item) : state, false},
                        TopKState(item, tracked, k));
}

ScalarFunction bind_top_k_estimate(const CallSite& call) {
  const Type item = item_type_in_state(call);
  return bind_rows(
      call, {type_of(call, 0), kInt}, top_items_type(item),
      [item, k = size_argument(call, 1, 5)](const Row& row, VectorBuilder& out) {
        check_tracked(row[0].field(1).slot<int32_t>(), k);
        FrequentItems::read(sketch_in_state(row[0], item), item).append_top(k, out);
      },
      kRaises);
}
}  // namespace

void register_top_k_functions(FunctionRegistry& registry) {
  registry.add({"approx_top_k"}, {1, 3, "The k commonest values with their estimated counts.", bind_top_k});
  registry.add({"approx_top_k_accumulate"}, {1, 2, "A sketch of the commonest values.", bind_top_k});
  registry.add({"approx_top_k_combine"},
               {1, 2, "The sketches of approx_top_k_accumulate merged into one.", bind_top_k});
  registry.add({"approx_top_k_estimate"}, overloaded("The k commonest values in a sketch, with their counts.",
                                                     1, 2, bind_top_k_estimate));
}
}  // namespace skiff
