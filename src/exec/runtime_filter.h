#pragma once
#include <memory>
#include <vector>

#include "plan/node.h"
#include "plan/table.h"

namespace skiff {
/// A test of one column that is known only while the query runs. Many threads use it at once.
class ValueTest {
 public:
  virtual ~ValueTest() = default;
  /// A byte a row of a vector of any encoding: 0 if the row fails.
  virtual Buffer test(const VectorPtr& values) const = 0;
  virtual bool may_match(const ColumnStatistics& statistics) const = 0;
  /// Only then may it pass below a join that pads rows with nulls.
  virtual bool rejects_null() const = 0;
};

/// Says that whoever reads a plan's rows will drop those whose `column` fails the test, so they need not
/// come.
struct RuntimeFilter {
  ColumnId column;
  std::shared_ptr<const ValueTest> values;
};
using RuntimeFilters = std::vector<RuntimeFilter>;
}  // namespace skiff
