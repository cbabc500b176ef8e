#include "databases/database_scan.h"

#include <algorithm>
#include <mutex>
#include <stdexcept>

#include "plan/distant_scan.h"

namespace skiff::database {
namespace {
constexpr size_t kPieceBytes = 4 << 20;
constexpr size_t kWindowCells = 1 << 17;

class DatabaseScan final : public DistantScan {
 public:
  DatabaseScan(const Database& database, std::unique_ptr<Connection> leader, DatabaseQueries queries)
      : database_(database), queries_(std::move(queries)) {
    if (queries_.splits.size() > 1) join_snapshot_ = leader->share_snapshot();
    // A failed query would end the leader's transaction, but then the scan has failed too.
    idle_.push_back(connections_.emplace_back(std::move(leader)).get());
  }

  size_t split_count() const override { return queries_.splits.size(); }
  int32_t partition_count() const override { return queries_.splits.back().partition + 1; }
  int32_t partition_of(size_t split) const override { return queries_.splits[split].partition; }
  size_t most_ahead() const override { return queries_.connections; }
  size_t fetched_bytes(size_t /*split*/) const override { return kPieceBytes; }
  std::unique_ptr<SplitReader> open(size_t split) const override {
    return std::make_unique<Reader>(*this, split);
  }

  void abandon() const override {
    const std::scoped_lock lock(mutex_);
    is_abandoned_ = true;
    for (const auto& connection : connections_) {
      if (!std::ranges::contains(idle_, connection.get())) connection->interrupt();
    }
  }

 private:
  class Reader final : public FetchingReader {
   public:
    Reader(const DatabaseScan& scan, size_t split) : scan_(scan), query_(scan.queries_.splits[split].query) {}

    bool needs_fetch() const override { return rest_.at_end() && !has_ended_; }

    void fetch() override try {
      if (connection_ == nullptr) {
        connection_ = scan_.borrow();
        connection_->start_query(query_);
      }
      piece_ = {};
      RowBytes rows;
      rows.reserve(kPieceBytes + (kPieceBytes / 16));
      has_ended_ = !connection_->fetch(rows, kPieceBytes);
      if (has_ended_) scan_.give_back(connection_);
      piece_ = rows.bytes();
      rest_ = CellCursor(piece_);
    } catch (...) {
      scan_.database_.rethrow("UNCLASSIFIED");
    }

    RowIndex next_window(RowIndex max_rows) override {
      while (needs_fetch()) fetch();
      const size_t columns = std::max<size_t>(scan_.queries_.columns.size(), 1);
      capacity_ = std::min<size_t>(max_rows, (kWindowCells / columns) + 1);
      cells_.resize(capacity_ * columns);
      RowIndex rows = 0;
      for (; rows < capacity_ && !rest_.at_end(); ++rows) {
        if (std::cmp_not_equal(rest_.number<int16_t>(), columns)) throw_damaged_rows();
        for (size_t column = 0; column < columns; ++column)
          cells_[(column * capacity_) + rows] = rest_.cell();
      }
      return rows;
    }

    VectorPtr read(size_t column, const Selection& rows) override try {
      const std::span cells = std::span(cells_).subspan(column * capacity_, rows.size);
      for (RowIndex i = 0; !rows.is_prefix() && i < rows.size; ++i)
        cells[i] = cells_[(column * capacity_) + rows[i]];
      return scan_.queries_.columns[column](cells, piece_);
    } catch (...) {
      scan_.database_.rethrow("UNCLASSIFIED");
    }

   private:
    const DatabaseScan& scan_;
    const std::string& query_;
    Connection* connection_ = nullptr;
    bool has_ended_ = false;
    Buffer piece_;
    CellCursor rest_{std::string_view()};
    std::vector<Cell> cells_;  ///< By column.
    size_t capacity_ = 0;
  };

  Connection* borrow() const {
    std::unique_lock lock(mutex_);
    if (idle_.empty() && !is_abandoned_) {
      lock.unlock();
      std::unique_ptr<Connection> connection = database_.connect();
      if (!queries_.first_statement.empty()) connection->execute(queries_.first_statement);
      if (!join_snapshot_.empty()) connection->execute(join_snapshot_);
      lock.lock();
      idle_.push_back(connections_.emplace_back(std::move(connection)).get());
    }
    if (is_abandoned_) throw std::runtime_error("the query has ended");
    Connection* connection = idle_.back();
    idle_.pop_back();
    return connection;
  }

  void give_back(Connection* connection) const {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(connection);
  }

  const Database& database_;
  DatabaseQueries queries_;
  std::string join_snapshot_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Connection>> connections_;
  mutable std::vector<Connection*> idle_;
  mutable bool is_abandoned_ = false;
};
}  // namespace

std::unique_ptr<TableScan> scan_database(const Database& database, std::unique_ptr<Connection> leader,
                                         DatabaseQueries queries) {
  return std::make_unique<DatabaseScan>(database, std::move(leader), std::move(queries));
}
}  // namespace skiff::database
