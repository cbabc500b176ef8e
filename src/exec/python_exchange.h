#pragma once
#include <deque>
#include <optional>

#include "exec/block.h"
#include "exec/pipeline.h"

namespace skiff {
/// The queues around a Python operator. A feeder thread puts its input into *pieces*, one thread for each
/// Python worker takes the next piece and adds the results to it, and the engine's tasks read those in the
/// pieces' order. The threads wait when they are ahead; the tasks park. Safe to use from many threads.
///
/// A piece is either a chunk, which is whole when it is added, or one of Spark's partitions, which fills as
/// the input arrives.
class PythonExchange {
 public:
  /// What a thread's wait ends with once the rest is not wanted.
  struct Stopped {};
  struct Piece {
    int32_t partition = 0;
    std::vector<Batch> chunk{};
    std::deque<BlockPtr> input{};
    std::deque<BlockPtr> output{};
    size_t input_bytes = 0;
    size_t output_bytes = 0;
    bool ended = false;
    bool read = false;
    std::exception_ptr error{};
  };

  /// With `partitions`, those are the pieces.
  PythonExchange(QueryContext& context, size_t workers, std::optional<int32_t> partitions);

  // For the feeder.
  /// Gives how many chunks no idle thread is there for.
  size_t add_chunk(std::vector<Batch> chunk);
  void add_to_partition(BlockPtr block);
  void end_input(std::exception_ptr error);

  // For the workers' threads.
  /// Null when none is left, or wanted. The piece stays in place until `end` is called for it.
  Piece* take_piece();
  /// A partition's next rows, or null at its end.
  BlockPtr take_input(Piece& piece);
  void add_output(Piece& piece, BlockPtr block);
  /// An error, which may belong to no piece, also keeps further pieces from being taken.
  void end(Piece* piece, const std::exception_ptr& error);
  /// Throws if the work is not wanted any more. Parked tasks rely on its being called now and then.
  void check();

  // For the engine's tasks.
  /// Sets `out` to the piece's next results, or to null if there are none yet. False at its end, and if there
  /// is no such piece. Throws the piece's error in its turn.
  bool read(size_t index, BlockPtr& out);
  bool has_piece(size_t index);
  bool park(size_t index, const Scheduler::Job& resume);

  void stop();

 private:
  using Lock = std::unique_lock<std::mutex>;
  size_t count() const { return first_ + pieces_.size(); }
  bool can_read(size_t index) const;
  void changed();
  void resume_parked(bool all);
  void wait(Lock& lock, FunctionRef<bool()> ready);

  QueryContext& context_;
  const size_t workers_;
  const bool by_partition_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Piece> pieces_;  ///< From the first that has not been read to its end.
  size_t first_ = 0;
  size_t taken_ = 0;
  size_t idle_ = 0;  ///< Threads that wait for a piece or for its input.
  size_t consumed_bytes_ = 0;
  bool input_ended_ = false;
  bool stopped_ = false;
  std::exception_ptr input_error_;
  std::exception_ptr worker_error_;
  std::vector<std::pair<size_t, Scheduler::Job>> parked_;
  int64_t resumed_all_at_ = 0;
};
}  // namespace skiff
