#include <algorithm>
#include <cmath>

#include "casts/cast.h"
#include "functions/aggregate/families.h"
#include "functions/aggregate/group_state.h"
#include "functions/sketch/family.h"
#include "functions/sketch/item_hash.h"
#include "functions/sketch/theta_sketch.h"

// The theta_ and tuple_ functions. A function's name tells which kinds of sketch it takes.
namespace skiff {
namespace {
using enum TypeId;
constexpr int kDefaultLgEntries = 12;
constexpr std::string_view kModes[] = {"sum", "min", "max", "alwaysone"};

Summary summary_of(const CallSite& call) {
  if (call.name.starts_with("theta")) return Summary::kNone;
  return call.name.ends_with("double") ? Summary::kDouble : Summary::kInteger;
}

int checked_lg_entries(int64_t given) {
  if (given >= 4 && given <= 26) return static_cast<int>(given);
  throw SparkError(ErrorKind::kRuntime, "SKETCH_INVALID_LG_NOM_ENTRIES",
                   str_cat("lgNomEntries must be from 4 to 26, not ", given, '.'));
}

SummaryRule::Mode checked_mode(std::string_view given) {
  const auto* found = std::ranges::find(kModes, ascii_lower(given));
  if (found != std::end(kModes)) return static_cast<SummaryRule::Mode>(found - std::begin(kModes));
  throw SparkError(ErrorKind::kRuntime, "TUPLE_INVALID_SKETCH_MODE",
                   str_cat("The mode must be sum, min, max or alwaysone, not '", given, "'."));
}

/// The constants that follow a call's other arguments: lgNomEntries if `sized`, then a Tuple sketch's mode.
struct SketchOptions {
  int lg_entries = kDefaultLgEntries;
  SummaryRule rule;

  SketchOptions(const CallSite& call, size_t first, bool sized) : rule{summary_of(call)} {
    for (size_t i = first; i < call.arguments.size(); ++i) {
      if (rule.summary == Summary::kNone) {
        require_type(call, i, kInt);
        if (!call.arguments[i].constant)
          throw SparkError(ErrorKind::kRuntime, "THETA_LG_NOM_ENTRIES_MUST_BE_CONSTANT",
                           "lgNomEntries must be a constant.");
        lg_entries = checked_lg_entries(constant_argument(call, i).as_long());
        continue;
      }
      const Type type = coerced_argument(call, i, sized && i == first ? kInt : kString);
      const Value value =
          cast_value(constant_argument(call, i), type, default_cast_mode(call.settings), call.settings);
      if (value.is_null())
        throw_mismatch(call.name, "UNEXPECTED_NULL", str_cat("argument ", i + 1, " is null"));
      try {
        if (type.is(kInt)) lg_entries = checked_lg_entries(value.as_long());
        if (type.is(kString)) rule.mode = checked_mode(value.bytes());
      } catch (const SparkError& error) {
        throw_mismatch(call.name, "TYPE_CHECK_FAILURE_WITH_HINT",
                       error.message().substr(0, error.message().size() - 1));
      }
    }
  }
};

class UnionState final : public GroupState {
 public:
  UnionState(const SketchOptions& options, bool takes_items)
      : builder_(options.lg_entries, options.rule), rule_(options.rule), takes_items_(takes_items) {}

  void add(const Row& row) override {
    if (!takes_items_) return merge(row[0].text());
    const auto hash = sketch_hash(row[0]);
    const bool tuple = rule_.summary != Summary::kNone;
    if (hash && !(tuple && row[1].is_null()))
      builder_.add({(*hash)[0] >> 1, tuple ? rule_.combine(rule_.neutral(), real_of(row[1])) : 0});
  }
  std::string save() override { return builder_.result().write(rule_); }
  void merge(std::string_view saved) override { builder_.unite(ThetaSketch::read(saved, rule_)); }
  void finish(VectorBuilder& out) override { out.append_string(save()); }
  size_t bytes() const override { return builder_.bytes(); }

 private:
  ThetaBuilder builder_;
  SummaryRule rule_;
  bool takes_items_;
};

class IntersectionState final : public GroupState {
 public:
  explicit IntersectionState(SummaryRule rule) : rule_(rule) {}

  void add(const Row& row) override { intersect(ThetaSketch::read(row[0].text(), rule_)); }
  std::string save() override { return sketch_ ? sketch_->write(rule_) : ""; }
  void merge(std::string_view saved) override {
    if (!saved.empty()) intersect(ThetaSketch::read(saved, rule_));
  }
  void finish(VectorBuilder& out) override {
    if (!sketch_) throw SparkError(ErrorKind::kSpark, "", "An intersection of no sketches has no value.");
    out.append_string(save());
  }
  size_t bytes() const override {
    return sketch_ ? sketch_->entries.capacity() * sizeof(ThetaSketch::Entry) : 0;
  }

 private:
  void intersect(ThetaSketch other) {
    if (sketch_) return sketch_->intersect(other, rule_);
    sketch_ = std::move(other);
  }

  SummaryRule rule_;
  std::optional<ThetaSketch> sketch_;
};

AggregateFunction bind_sketch_aggregate(const CallSite& call) {
  Signature signature{std::string(call.name), types_of(call), kBinary, false};
  if (call.name.contains("sketch_agg")) {
    require_sketch_item(call, true);
    const Summary summary = summary_of(call);
    if (summary != Summary::kNone)
      signature.argument_types[1] = coerced_argument(call, 1, summary == Summary::kDouble ? kDouble : kInt);
    return aggregate_from(std::move(signature),
                          UnionState({call, summary == Summary::kNone ? 1U : 2U, true}, true));
  }
  if (summary_of(call) == Summary::kNone) require_type(call, 0, kBinary);
  signature.argument_types[0] = coerced_argument(call, 0, kBinary);
  if (call.name.contains("union"))
    return aggregate_from(std::move(signature), UnionState({call, 1, true}, false));
  return aggregate_from(std::move(signature), IntersectionState(SketchOptions(call, 1, false).rule));
}

ScalarFunction bind_set_operation(const CallSite& call) {
  const bool unites = call.name.contains("union");
  const std::vector<Type> parameters{kBinary, kBinary, unites ? kInt : kString, kString};
  for (size_t i = 0; i < parameters.size(); ++i) require_type(call, i, parameters[i].id());
  const Summary summary = summary_of(call);
  if (summary != Summary::kNone) SketchOptions(call, 2, unites);
  const auto operate = [=, mixed = call.name.contains("_theta_"),
                        intersects = call.name.contains("intersection")](const Row& row, VectorBuilder& out) {
    const size_t mode = unites ? 3 : 2;
    const SummaryRule rule{summary, mode < row.width() ? checked_mode(row[mode].text()) : SummaryRule::kSum};
    ThetaSketch left = ThetaSketch::read(row[0].text(), rule);
    ThetaSketch right = ThetaSketch::read(row[1].text(), mixed ? SummaryRule{} : rule);
    for (ThetaSketch::Entry& entry : right.entries) entry.summary = mixed ? rule.neutral() : entry.summary;
    if (unites) {
      ThetaBuilder both(row.width() > 2 ? checked_lg_entries(row[2].slot<int32_t>()) : kDefaultLgEntries,
                        rule);
      both.unite(left);
      both.unite(right);
      left = both.result();
    } else if (intersects) {
      left.intersect(right, rule);
    } else {
      left.subtract(right);
    }
    out.append_string(left.write(rule));
  };
  return bind_rows(call, parameters, kBinary, operate, kRaises);
}

ScalarFunction bind_sketch_reading(const CallSite& call) {
  require_type(call, 0, kBinary);
  require_type(call, 1, kString);
  const Summary summary = summary_of(call);
  SketchOptions(call, 1, false);
  const bool sums = call.name.contains("summary");
  const Type type = summary == Summary::kNone || (sums && summary == Summary::kInteger) ? kLong : kDouble;
  const auto read = [=, estimates = call.name.contains("estimate")](const Row& row, VectorBuilder& out) {
    const SummaryRule rule{summary, row.width() > 1 ? checked_mode(row[1].text()) : SummaryRule::kSum};
    const ThetaSketch sketch = ThetaSketch::read(row[0].text(), rule);
    double result = estimates ? sketch.estimate() : sketch.fraction();
    if (sums) {
      const SummaryRule wide{Summary::kDouble,
                             rule.mode == SummaryRule::kAlwaysOne ? SummaryRule::kSum : rule.mode};
      result = sketch.entries.empty() ? 0 : wide.neutral();
      for (const auto& entry : sketch.entries)
        result = wide.combine(result, wide.mode == rule.mode ? entry.summary : 1);
    }
    append_real(out, type, type.is(kLong) ? std::max(std::round(result), -0x1p63) : result);
  };
  return bind_rows(call, {kBinary, kString}, type, read, kRaises);
}

FunctionEntry with_options(FunctionEntry entry, std::vector<NamedParameter> parameters, bool sized) {
  entry.parameters = std::move(parameters);
  if (sized) entry.parameters.push_back({"lgNomEntries", Value::of_int(kDefaultLgEntries)});
  entry.parameters.push_back({"mode", Value::of_string("sum")});
  return entry;
}
}  // namespace

void register_theta_functions(FunctionRegistry& registry) {
  registry.add(
      {"theta_sketch_agg"},
      {1, 2, "A DataSketches Theta sketch of the values, of 2^lgNomEntries hashes.", bind_sketch_aggregate});
  registry.add({"theta_union_agg"}, {1, 2, "The union of the Theta sketches.", bind_sketch_aggregate});
  registry.add({"theta_intersection_agg"},
               {1, 1, "The intersection of the Theta sketches.", bind_sketch_aggregate});
  registry.add({"theta_union"}, overloaded("The union of two Theta sketches.", 2, 3, bind_set_operation));
  registry.add({"theta_intersection"},
               overloaded("The intersection of two Theta sketches.", 2, 2, bind_set_operation));
  registry.add({"theta_difference"},
               overloaded("What the first Theta sketch has and the second lacks.", 2, 2, bind_set_operation));
  registry.add(
      {"theta_sketch_estimate"},
      overloaded("The number of distinct values that a Theta sketch estimates.", 1, 1, bind_sketch_reading));
  add_each(registry, {"tuple_sketch_agg_double", "tuple_sketch_agg_integer"},
           with_options({2, 4, "A DataSketches Tuple sketch of keys, each with its values' sum, min or max.",
                         bind_sketch_aggregate},
                        {{"key"}, {"summary"}}, true));
  add_each(
      registry, {"tuple_union_agg_double", "tuple_union_agg_integer"},
      with_options({1, 3, "The union of the Tuple sketches.", bind_sketch_aggregate}, {{"child"}}, true));
  add_each(registry, {"tuple_intersection_agg_double", "tuple_intersection_agg_integer"},
           {1, 2, "The intersection of the Tuple sketches.", bind_sketch_aggregate});
  add_each(
      registry,
      {"tuple_union_double", "tuple_union_integer", "tuple_union_theta_double", "tuple_union_theta_integer"},
      with_options(
          overloaded("The union of a Tuple sketch and a Tuple or Theta sketch.", 2, 4, bind_set_operation),
          {{"first"}, {"second"}}, true));
  add_each(registry,
           {"tuple_intersection_double", "tuple_intersection_integer", "tuple_intersection_theta_double",
            "tuple_intersection_theta_integer"},
           overloaded("The intersection of a Tuple sketch and a Tuple or Theta sketch.", 2, 3,
                      bind_set_operation));
  add_each(
      registry,
      {"tuple_difference_double", "tuple_difference_integer", "tuple_difference_theta_double",
       "tuple_difference_theta_integer"},
      overloaded("What a Tuple sketch has and a Tuple or Theta sketch lacks.", 2, 2, bind_set_operation));
  add_each(
      registry, {"tuple_sketch_estimate_double", "tuple_sketch_estimate_integer"},
      overloaded("The number of distinct keys that a Tuple sketch estimates.", 1, 1, bind_sketch_reading));
  add_each(
      registry, {"tuple_sketch_summary_double", "tuple_sketch_summary_integer"},
      overloaded("The sum, min, max or number of a Tuple sketch's summaries.", 1, 2, bind_sketch_reading));
  add_each(registry, {"tuple_sketch_theta_double", "tuple_sketch_theta_integer"},
           overloaded("The fraction of all keys that a Tuple sketch keeps.", 1, 1, bind_sketch_reading));
}
}  // namespace skiff
