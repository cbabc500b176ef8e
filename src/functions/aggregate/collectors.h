#pragma once
#include "functions/function.h"

namespace skiff {
/// Makes each group's result from a flat vector with a list for each.
using FinishLists = std::function<VectorPtr(const VectorPtr& lists)>;
class List;
class SortedFold;
class VectorBuilder;
/// Makes a result from each list that is not empty, and null from the rest.
FinishLists each_list(const Type& type, std::function<void(const List& list, VectorBuilder& out)> append);

struct Collection {
  /// The arguments to keep: one as it is, several as a struct. A row in which the first is null is left out.
  std::vector<size_t> arguments{0};
  /// If set, it is called now and then to shorten the lists without changing their results.
  FinishLists prune{};
  /// If set, the `Accumulator::sorted_fold`.
  std::function<std::unique_ptr<SortedFold>(int64_t count)> fold{};
};
/// An aggregate function that keeps its input until the end.
AggregateFunction collecting(Signature signature, const FinishLists& finish,
                             const Collection& collection = {});

/// Makes each group's result from a list of its distinct values, null too. `counts` goes with the lists'
/// child.
using FinishCounts = std::function<VectorPtr(const VectorPtr& lists, const int64_t* counts)>;
/// An aggregate function that counts the values of its first argument.
AggregateFunction counting(Signature signature, const FinishCounts& finish);

/// The function as `name(DISTINCT ...)`: it sees each row of arguments once for a group.
AggregateFunction with_distinct(const AggregateFunction& function);
}  // namespace skiff
