#include "plan/recursion.h"

#include "errors/spark_error.h"
#include "plan/node_ops.h"

namespace skiff {
SKIFF_PLAN(Recursion);

namespace {
class NoSplits final : public TableScan {
 public:
  size_t split_count() const override { return 0; }
  int32_t partition_count() const override { return 1; }
  int32_t partition_of(size_t /*split*/) const override { return 0; }
  std::unique_ptr<SplitReader> open(size_t /*split*/) const override { SKIFF_UNREACHABLE(); }
};

class PreviousLevel final : public Table {
 public:
  explicit PreviousLevel(Schema schema) : schema_(std::move(schema)) {}

  const Schema& schema() const override { return schema_; }
  std::string describe() const override { return "previous level"; }
  /// Small, so that it is the side that joins hold in memory.
  double row_count() const override { return 100; }
  std::unique_ptr<TableScan> scan(std::vector<ScanColumn> /*columns*/) const override {
    return std::make_unique<NoSplits>();
  }

 private:
  Schema schema_;
};
}  // namespace

TablePtr make_previous_level(Schema schema) { return std::make_shared<PreviousLevel>(std::move(schema)); }
}  // namespace skiff
