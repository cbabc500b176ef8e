#include "functions/aggregate/collectors.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "functions/aggregate/families.h"
#include "functions/collection/rows.h"
#include "vector/key_table.h"
#include "vector/rearrange.h"

// The aggregates that keep their input until the end.
namespace skiff {
namespace {
/// One list for each of the first `count` groups, of the `values` that `owners` gives it, in their order.
VectorPtr lists_by_group(const Vector& values, std::span<const RowIndex> owners, RowIndex count,
                         const Type& type) {
  auto lists = make_flat(type, count);
  const std::span ranges(lists->data<ListRange>(), count);
  std::ranges::fill(ranges, ListRange{});
  for (const RowIndex group : owners) {
    if (group < count) ++ranges[group].size;
  }
  RowIndex total = 0;
  for (ListRange& range : ranges) total += std::exchange(range, {total, 0}).size;
  std::vector<RowIndex> order(total);
  for (RowIndex row = 0; row < owners.size(); ++row) {
    if (owners[row] < count) order[ranges[owners[row]].offset + ranges[owners[row]].size++] = row;
  }
  const VectorPtr elements = take(values, order);
  lists->children = {values.type.is_nested() ? compact(elements) : elements};
  return lists;
}

/// Its state is a list for each argument.
class Collector : public Accumulator {
 public:
  void resize(RowIndex groups) override { groups_ = groups; }
  void merge(const Vectors& states, const Groups& groups) override {
    Vectors elements;
    std::vector<RowIndex> owners;
    for (const VectorPtr& state : states) {
      const VectorPtr lists = flatten(state);
      std::vector<RowIndex> rows;
      owners.clear();
      for (RowIndex list = 0; list < groups.rows; ++list) {
        const ListRange range = lists->data<ListRange>()[list];
        for (RowIndex i = 0; i < range.size; ++i) rows.push_back(range.offset + i);
        owners.insert(owners.end(), range.size, groups.ids[list]);
      }
      elements.push_back(take(*lists->children[0], rows));
    }
    if (!owners.empty())
      add_saved(elements, {owners.data(), static_cast<RowIndex>(owners.size()), groups.count});
  }

 protected:
  virtual void add_saved(const Vectors& elements, const Groups& groups) { add(elements, groups); }

  RowIndex groups_ = 0;
};

/// Collects values, and makes its result from their lists.
class ValueCollector final : public Collector {
 public:
  ValueCollector(const Type& type, FinishLists finish, Collection collection)
      : list_type_(Type::array(type, false)),
        finish_(std::move(finish)),
        collection_(std::move(collection)),
        values_(type) {}

  void add(const Vectors& arguments, const Groups& groups) override {
    const VectorPtr& first = arguments[collection_.arguments[0]];
    if (collection_.arguments.size() == 1) return add_saved({first}, groups);
    const MutableVectorPtr rows = make_flat(list_type_.element(), groups.rows);
    for (const size_t index : collection_.arguments) rows->children.push_back(flatten_wide(arguments[index]));
    add_saved({with_nulls(rows, rows->children[0]->validity)}, groups);
  }
  void add_saved(const Vectors& elements, const Groups& groups) override {
    const VectorPtr flat = flatten(elements[0]);
    std::vector<RowIndex> rows;
    for_each_present(*flat, [&](RowIndex row) {
      rows.push_back(row);
      owners_.push_back(groups.ids[row]);
    });
    values_.append_rows(*flat, rows);
    if (collection_.prune && owners_.size() > prune_at_) prune();
  }
  Vectors save() override { return {lists_by_group(values_.current(), owners_, groups_, list_type_)}; }
  VectorPtr finish(RowIndex count) override {
    return finish_(lists_by_group(values_.current(), owners_, count, list_type_));
  }
  size_t bytes() const override { return values_.bytes() + (owners_.capacity() * sizeof(RowIndex)); }
  std::unique_ptr<SortedFold> sorted_fold(int64_t count) const override {
    return collection_.fold ? collection_.fold(count) : nullptr;
  }

 private:
  void prune() {
    const VectorPtr lists = collection_.prune(save()[0]);
    prune_at_ = (size_t{lists->children[0]->size} * 2) + groups_ + kFewRows;
    values_ = VectorBuilder(list_type_.element());
    owners_.clear();
    std::vector<RowIndex> ids(groups_);
    std::iota(ids.begin(), ids.end(), 0);
    merge({lists}, {ids.data(), groups_, groups_});
  }

  static constexpr size_t kFewRows = 8192;
  Type list_type_;
  FinishLists finish_;
  Collection collection_;
  size_t prune_at_ = kFewRows;
  VectorBuilder values_;
  std::vector<RowIndex> owners_;
};

/// Gives an accumulator the first of each run of equal rows.
class DistinctFold final : public SortedFold {
 public:
  explicit DistinctFold(std::unique_ptr<Accumulator> inner) : inner_(std::move(inner)) { inner_->resize(1); }

  void add(const Batch& elements) override {
    Selection firsts{0, Buffer::of<RowIndex>(elements.rows)};
    for (RowIndex row = 0; row < elements.rows; ++row) {
      const Batch& before = row == 0 ? previous_ : elements;
      bool same = before.rows > 0;
      for (size_t i = 0; same && i < elements.columns.size(); ++i)
        same = compare_rows(*elements.columns[i], row, *before.columns[i],
                            (row == 0 ? before.rows : row) - 1) == 0;
      if (!same) firsts.rows.as<RowIndex>()[firsts.size++] = row;
    }
    previous_ = elements;
    const std::vector<RowIndex> ids(firsts.size);
    if (firsts.size > 0) inner_->add(select_rows(elements, firsts).columns, {ids.data(), firsts.size, 1});
  }
  VectorPtr finish() override { return inner_->finish(1); }

 private:
  std::unique_ptr<Accumulator> inner_;
  Batch previous_;
};

class DistinctCollector final : public Collector {
 public:
  explicit DistinctCollector(const AggregateFunction& function)
      : make_inner_(function.make_accumulator),
        arguments_(function.argument_types.size()),
        seen_(key_types(function)) {}

  void add(const Vectors& arguments, const Groups& groups) override {
    auto owners = make_flat(TypeId::kInt, groups.rows);
    std::copy_n(groups.ids, groups.rows, owners->data<RowIndex>());
    Vectors keys = arguments;
    keys.push_back(std::move(owners));
    // A window's frames come a few rows at a time, and are not worth a large array.
    constexpr size_t kSlotsForARow = 512;
    constexpr RowIndex kFullBatch = 4096;
    if (seen_.size() == 0 && groups.rows >= kFullBatch / 4)
      seen_.set_array_limit(std::min(groups.rows, kFullBatch) * kSlotsForARow);
    seen_.insert(keys, groups.rows, Buffer::of<RowIndex>(groups.rows).as<RowIndex>());
  }
  Vectors save() override {
    Vectors lists;
    for (size_t i = 0; i < arguments_; ++i)
      lists.push_back(lists_by_group(seen_.keys(i), owners(), groups_, Type::array(seen_.keys(i).type)));
    return lists;
  }
  VectorPtr finish(RowIndex count) override {
    const auto inner = make_inner_();
    inner->resize(groups_);
    Vectors arguments;
    for (size_t i = 0; i < arguments_; ++i) arguments.push_back(std::make_shared<Vector>(seen_.keys(i)));
    if (seen_.size() > 0) inner->add(arguments, {owners().data(), seen_.size(), groups_});
    return inner->finish(count);
  }
  size_t bytes() const override { return seen_.bytes(); }
  std::unique_ptr<SortedFold> sorted_fold(int64_t /*count*/) const override {
    return std::make_unique<DistinctFold>(make_inner_());
  }

 private:
  static std::vector<Type> key_types(const AggregateFunction& function) {
    std::vector<Type> types = function.argument_types;
    types.emplace_back(TypeId::kInt);
    return types;
  }
  std::span<const RowIndex> owners() { return {seen_.keys(arguments_).data<RowIndex>(), seen_.size()}; }

  std::function<std::unique_ptr<Accumulator>()> make_inner_;
  size_t arguments_;
  KeyTable seen_;
};

/// Counts each group's distinct values. Its state is a list of them and a list of their counts.
class ValueCounter final : public Collector {
 public:
  ValueCounter(const Type& type, FinishCounts finish)
      : finish_(std::move(finish)), seen_({type, TypeId::kInt}) {}

  void add(const Vectors& arguments, const Groups& groups) override {
    for (const RowIndex id : ids_of(arguments[0], groups)) ++counts_[id];
  }
  void add_saved(const Vectors& elements, const Groups& groups) override {
    const auto* counts = elements[1]->data<int64_t>();
    for (const RowIndex id : ids_of(elements[0], groups)) counts_[id] += *counts++;
  }
  Vectors save() override { return lists(groups_); }
  VectorPtr finish(RowIndex count) override {
    const Vectors both = lists(count);
    return finish_(both[0], both[1]->children[0]->data<int64_t>());
  }
  size_t bytes() const override { return seen_.bytes() + (counts_.capacity() * sizeof(int64_t)); }

 private:
  std::vector<RowIndex> ids_of(const VectorPtr& values, const Groups& groups) {
    auto owners = make_flat(TypeId::kInt, groups.rows);
    std::copy_n(groups.ids, groups.rows, owners->data<RowIndex>());
    std::vector<RowIndex> ids(groups.rows);
    seen_.insert(Vectors{values, std::move(owners)}, groups.rows, ids.data());
    counts_.resize(seen_.size());
    return ids;
  }
  Vectors lists(RowIndex count) {
    const std::span owners(seen_.keys(1).data<RowIndex>(), seen_.size());
    return {lists_by_group(seen_.keys(0), owners, count, Type::array(seen_.keys(0).type)),
            lists_by_group(*copy_to_vector(TypeId::kLong, counts_, counts_.size()), owners, count,
                           Type::array(TypeId::kLong))};
  }

  FinishCounts finish_;
  KeyTable seen_;
  std::vector<int64_t> counts_;
};

AggregateFunction bind_collect_list(const CallSite& call) {
  const Type& type = call.arguments[0].type;
  auto function = collecting({"collect_list", {type}, Type::array(type, false), false},
                             [](const VectorPtr& lists) { return lists; });
  function.order_sensitive = true;
  return function;
}

AggregateFunction bind_collect_set(const CallSite& call) {
  AggregateFunction function = with_distinct(bind_collect_list(call));
  function.name = "collect_set";
  return function;
}
}  // namespace

FinishLists each_list(const Type& type, std::function<void(const List&, VectorBuilder&)> append) {
  return [type, append = std::move(append)](const VectorPtr& lists) -> VectorPtr {
    VectorBuilder result(type, lists->size);
    for (RowIndex row = 0; row < lists->size; ++row) {
      const List list = Cell{lists.get(), row}.list();
      list.size() == 0 ? result.append_null() : append(list, result);
    }
    return result.finish();
  };
}

AggregateFunction collecting(Signature signature, const FinishLists& finish, const Collection& collection) {
  Schema fields;
  for (const size_t index : collection.arguments)
    fields.push_back({str_cat('_', fields.size()), signature.argument_types[index]});
  const Type type = fields.size() == 1 ? fields[0].type : Type::structure(fields);
  return aggregate_of<ValueCollector>(std::move(signature), type, finish, collection);
}

AggregateFunction counting(Signature signature, const FinishCounts& finish) {
  const Type type = signature.argument_types[0];
  return aggregate_of<ValueCounter>(std::move(signature), type, finish);
}

AggregateFunction with_distinct(const AggregateFunction& function) {
  if (function.ignores_duplicates) return function;
  AggregateFunction distinct = function;
  distinct.ignores_duplicates = true;
  distinct.make_accumulator = [function] { return std::make_unique<DistinctCollector>(function); };
  return distinct;
}

void register_collectors(FunctionRegistry& registry) {
  registry.add({"collect_list", "array_agg"}, {1, 1, "The values as an array.", bind_collect_list});
  registry.add({"collect_set"}, {1, 1, "The distinct values as an array.", bind_collect_set});
}
}  // namespace skiff
