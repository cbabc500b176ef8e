#pragma once
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "types/value.h"
#include "vector/vector.h"

namespace skiff {
/// What is known of one column of a table, file, row group or page.
struct ColumnStatistics {
  /// Bounds on the values that are not null, NaN included, in the column's type. Null where unknown.
  Value min{};
  Value max{};
  bool may_have_nulls = true;
  bool may_have_values = true;       ///< False if every row is null.
  std::optional<double> distinct{};  ///< An estimate; only for a whole table.
};

struct ScanColumn {
  size_t ordinal;  ///< In the table's schema.
  Type type;       ///< The schema's type.
  /// If set, says whether rows with these statistics can be wanted. The scan may leave out those that can't,
  /// and need not. Called from any thread.
  std::function<bool(const ColumnStatistics&)> may_match{};
};

/// Reads one split, a window of rows at a time, on one thread at a time. The engine reads filter columns
/// first and the others only where rows survive, so work on a column should wait until it is asked for.
class SplitReader {
 public:
  virtual ~SplitReader() = default;
  /// Moves to the next window of at most `max_rows` rows and returns its size; 0 at the end.
  virtual RowIndex next_window(RowIndex max_rows) = 0;
  /// The `rows.size` selected rows (never none) of the window, for the scan's column at `column`, in any
  /// encoding. Called at most once for a column and window. The result may outlive the reader.
  virtual VectorPtr read(size_t column, const Selection& rows) = 0;
};

/// One pass over a table, cut into splits: units of a few milliseconds of work, in the table's row order.
class TableScan {
 public:
  virtual ~TableScan() = default;
  virtual size_t split_count() const = 0;
  /// Spark's logical partitions. A later split never has an earlier partition.
  virtual int32_t partition_count() const = 0;
  virtual int32_t partition_of(size_t split) const = 0;
  /// Called from many threads at once. The scan outlives the reader.
  virtual std::unique_ptr<SplitReader> open(size_t split) const = 0;
};

/// A fixed snapshot of rows. Immutable and safe to share between threads and queries.
class Table {
 public:
  virtual ~Table() = default;
  virtual const Schema& schema() const = 0;
  /// For EXPLAIN: "parquet /data/lineitem".
  virtual std::string describe() const = 0;
  /// An estimate, for planning.
  virtual double row_count() const = 0;
  /// For estimates only; no result depends on it.
  virtual ColumnStatistics statistics(size_t /*ordinal*/) const { return {}; }
  virtual std::vector<std::string> input_files() const { return {}; }
  /// Whether both always give the same rows.
  virtual bool same_as(const Table& other) const { return this == &other; }
  /// There may be no columns. Runs on the driver thread, and may wait. The table outlives the scan.
  virtual std::unique_ptr<TableScan> scan(std::vector<ScanColumn> columns) const = 0;
};
using TablePtr = std::shared_ptr<const Table>;

/// One write of a query's rows. Destroying it before `commit` leaves no trace.
class Writer {
 public:
  /// Rows in their stored form, such as a row group.
  struct Chunk {
    virtual ~Chunk() = default;
  };

  virtual ~Writer() = default;
  /// About how many bytes of batches make a good chunk.
  virtual size_t chunk_bytes() const = 0;
  /// The heavy part; called from many threads at once. The batches are consecutive rows of one partition.
  virtual std::unique_ptr<Chunk> encode(std::vector<Batch> batches) const = 0;
  /// Called one at a time, in row order, so partitions ascend. Each partition gets files of its own.
  virtual void append(int32_t partition, std::unique_ptr<Chunk> chunk) = 0;
  /// Makes the rows visible, even if there are none.
  virtual void commit() = 0;
};
}  // namespace skiff
