#include <algorithm>

#include "functions/aggregate/collectors.h"
#include "functions/aggregate/families.h"
#include "functions/collection/rows.h"
#include "vector/rearrange.h"
#include "vector/sort.h"

// The aggregates that list a group's values in the order of other values.
namespace skiff {
namespace {
using enum TypeId;

/// Sorts lists of structs by their last fields, and keeps the first `limit` of each.
VectorPtr sorted_lists(const VectorPtr& lists, const std::vector<SortOrder>& key_orders, RowIndex limit) {
  const Vector& rows = *lists->children[0];
  const MutableVectorPtr owners = make_flat(kInt, rows.size);
  const MutableVectorPtr result = make_flat(lists->type, lists->size);
  const std::span ranges(lists->data<ListRange>(), lists->size);
  for (RowIndex list = 0; list < lists->size; ++list)
    std::fill_n(owners->data<RowIndex>() + ranges[list].offset, ranges[list].size, list);
  Vectors keys{owners};
  keys.insert(keys.end(), rows.children.end() - std::ssize(key_orders), rows.children.end());
  std::vector<SortOrder> orders(1);
  orders.insert(orders.end(), key_orders.begin(), key_orders.end());
  const Selection order = sorted_rows(keys, orders, rows.size);
  std::vector<RowIndex> kept;
  for (RowIndex list = 0; list < lists->size; ++list) {
    const RowIndex size = std::min(ranges[list].size, limit);
    result->data<ListRange>()[list] = {static_cast<RowIndex>(kept.size()), size};
    for (RowIndex i = 0; i < size; ++i) kept.push_back(order[ranges[list].offset + i]);
  }
  result->children = {take(rows, kept)};
  return result;
}

/// Joins each group's strings in the order of the rows. Its state is its result so far.
class Joiner final : public Accumulator {
 public:
  Joiner(Type type, std::string separator) : type_(std::move(type)), separator_(std::move(separator)) {}

  void resize(RowIndex groups) override { texts_.resize(groups); }
  void add(const Vectors& arguments, const Groups& groups) override {
    const VectorPtr flat = flatten(arguments[0]);
    for_each_present(*flat, [&](RowIndex row) {
      const std::string_view part = flat->data<StringView>()[row].view();
      std::optional<std::string>& text = texts_[groups.ids[row]];
      (text ? text->append(separator_) : text.emplace()).append(part);
      letters_ += separator_.size() + part.size();
    });
  }
  Vectors save() override { return {finish(static_cast<RowIndex>(texts_.size()))}; }
  void merge(const Vectors& states, const Groups& groups) override { add(states, groups); }
  VectorPtr finish(RowIndex count) override {
    VectorBuilder out(type_, count);
    for (const auto& text : std::span(texts_).first(count))
      text ? out.append_string(*text) : out.append_null();
    return out.finish();
  }
  size_t bytes() const override { return (2 * letters_) + (texts_.capacity() * sizeof(texts_[0])); }

 private:
  Type type_;
  std::string separator_;
  std::vector<std::optional<std::string>> texts_;
  size_t letters_ = 0;
};

AggregateFunction bind_listagg(const CallSite& call) {
  const size_t given = call.arguments.size() - call.within_group.size();
  const Type& input = type_of(call, 0);
  const Type type = input.is(kBinary) || input.is(kString) ? input : coerced_argument(call, 0, kString);
  Signature signature{"listagg", types_of(call), type};
  signature.argument_types[0] = type;
  std::string separator;
  if (given > 1 && !type_of(call, 1).is(kNull)) {
    if (!type_of(call, 1).is(kBinary)) coerced_argument(call, 1, kString);
    constant_argument(call, 1);
    if (type_of(call, 1).is(kBinary) != type.is(kBinary))
      throw_mismatch(call.name, "DATA_DIFF_TYPES",
                     "the values and the delimiter must both be strings or both binary");
    separator = constant_as(call, 1, type).value_or(Value()).bytes();
  }
  Collection collection;
  std::vector<SortOrder> orders;
  for (const SortDirection& key : call.within_group) {
    collection.arguments.push_back(given + orders.size());
    require_orderable("sortorder", type_of(call, collection.arguments.back()));
    orders.push_back({key.ascending, key.nulls_first});
    signature.variant += str_cat(key.ascending ? 'a' : 'd', key.nulls_first ? 'f' : 'l');
  }
  const FinishLists join = each_list(type, [separator](const List& rows, VectorBuilder& out) {
    std::string text;
    for (const Cell row : rows) text.append(row.field(0).text()).append(separator);
    out.append_string(std::string_view(text).substr(0, text.size() - separator.size()));
  });
  const auto join_sorted = [join, orders](const VectorPtr& lists) {
    return join(sorted_lists(lists, orders, kNoRow));
  };
  AggregateFunction function = orders.empty() ? aggregate_of<Joiner>(std::move(signature), type, separator)
                                              : collecting(std::move(signature), join_sorted, collection);
  function.order_sensitive = true;
  return function;
}

/// The values of the first argument in the `count` rows where the argument `key` is least, or greatest.
AggregateFunction best_rows(Signature signature, size_t key, int64_t count, bool least) {
  const FinishLists best = [=](const VectorPtr& lists) {
    return sorted_lists(lists, {{least}}, static_cast<RowIndex>(count));
  };
  const FinishLists values = each_list(signature.type, [](const List& rows, VectorBuilder& out) {
    for (const Cell row : rows) append(out.child(), row.field(1));
    out.close_row();
  });
  return collecting(std::move(signature), [=](const VectorPtr& lists) { return values(best(lists)); },
                    {{key, 0, key}, best});
}

AggregateFunction bind_collect_top_k(const CallSite& call) {
  require_orderable(call.name, type_of(call, 0));
  return best_rows({"collect_top_k", types_of(call), Type::array(type_of(call, 0), false)}, 0,
                   constant_argument(call, 1).as_long(), constant_argument(call, 2).is_true());
}
}  // namespace

AggregateFunction bind_extremes_by(const CallSite& call) {
  constexpr int64_t kMost = 100'000;
  require_orderable(call.name, type_of(call, 1));
  const Type count_type = coerced_argument(call, 2, kInt);
  constant_argument(call, 2);
  const int64_t count = constant_as(call, 2, kInt).value_or(Value()).as_long();
  if (count < 1 || count > kMost)
    throw_mismatch(call.name, "VALUE_OUT_OF_RANGE", str_cat("k must be from 1 to ", kMost));
  return best_rows({std::string(call.name),
                    {type_of(call, 0), type_of(call, 1), count_type},
                    Type::array(type_of(call, 0))},
                   1, count, call.name == "min_by");
}

void register_ordered_lists(FunctionRegistry& registry) {
  registry.add({"collect_top_k"}, {3, 3, "", bind_collect_top_k});
  registry.add(
      {"listagg", "string_agg"},
      {1, 2, "The strings joined by a delimiter, in the order of WITHIN GROUP.", bind_listagg, {}, true});
}
}  // namespace skiff
