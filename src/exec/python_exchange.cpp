#include "exec/python_exchange.h"

#include <chrono>

namespace skiff {
namespace {
constexpr size_t kQueuedBytes = size_t{4} << 20;
constexpr size_t kUnreadChunksPerWorker = 8;
/// The input comes in order, so to reach a partition for an idle worker, all before it must be kept, in
/// blocks that may spill. That is worth so many times what Python has taken: little, if a LIMIT ends the
/// query soon.
constexpr size_t kReadAheadFactor = 32;
/// A parked task sees that its pipeline has been stopped only once it runs again.
constexpr std::chrono::nanoseconds kTick = std::chrono::milliseconds(20);
}  // namespace

PythonExchange::PythonExchange(QueryContext& context, size_t workers, std::optional<int32_t> partitions)
    : context_(context), workers_(workers), by_partition_(partitions.has_value()) {
  for (int32_t partition = 0; partition < partitions.value_or(0); ++partition) pieces_.push_back({partition});
}

bool PythonExchange::can_read(size_t index) const {
  if (index >= taken_ && worker_error_) return true;
  if (index >= count()) return input_ended_ || by_partition_;
  const Piece& piece = pieces_[index - first_];
  return piece.ended || !piece.output.empty();
}

void PythonExchange::resume_parked(bool all) {
  std::erase_if(parked_, [&](const auto& task) {
    const bool ready = all || can_read(task.first);
    if (ready) context_.post(task.second);
    return ready;
  });
  if (all) resumed_all_at_ = now_nanos();
}

void PythonExchange::changed() {
  resume_parked(false);
  changed_.notify_all();
}

void PythonExchange::wait(Lock& lock, FunctionRef<bool()> ready) {
  while (!changed_.wait_for(lock, kTick, [&] { return stopped_ || ready(); })) resume_parked(true);
}

void PythonExchange::check() {
  context_.throw_if_cancelled();
  const Lock lock(mutex_);
  if (stopped_) throw Stopped();
  if (now_nanos() - resumed_all_at_ > kTick.count()) resume_parked(true);
}

void PythonExchange::stop() {
  const Lock lock(mutex_);
  stopped_ = true;
  changed_.notify_all();
}

size_t PythonExchange::add_chunk(std::vector<Batch> chunk) {
  Lock lock(mutex_);
  wait(lock,
       [&] { return count() - taken_ < workers_ && pieces_.size() < workers_ * kUnreadChunksPerWorker; });
  if (stopped_) throw Stopped();
  pieces_.push_back({chunk[0].partition, std::move(chunk)});
  changed_.notify_all();
  return count() - taken_ - std::min(idle_, count() - taken_);
}

void PythonExchange::add_to_partition(BlockPtr block) {
  const auto index = static_cast<size_t>(block->partition());
  Lock lock(mutex_);
  const auto has_ended = [&] { return index < first_ || pieces_.at(index - first_).ended; };
  wait(lock, [&] {
    if (has_ended()) return true;
    const size_t backlog = pieces_[index - first_].input_bytes;
    return backlog < kQueuedBytes ||
           (idle_ > 0 && (index >= taken_ || backlog < kReadAheadFactor * consumed_bytes_));
  });
  if (stopped_) throw Stopped();
  if (has_ended()) return;
  pieces_[index - first_].input_bytes += block->bytes();
  pieces_[index - first_].input.push_back(std::move(block));
  if (pieces_[index - first_].input.size() == 1) changed_.notify_all();
}

void PythonExchange::end_input(std::exception_ptr error) {
  const Lock lock(mutex_);
  input_ended_ = true;
  input_error_ = std::move(error);
  changed();
}

PythonExchange::Piece* PythonExchange::take_piece() {
  Lock lock(mutex_);
  const auto is_over = [&] {
    return worker_error_ || (taken_ == count() && (input_ended_ || by_partition_));
  };
  ++idle_;
  wait(lock, [&] { return is_over() || taken_ < count(); });
  --idle_;
  if (stopped_ || is_over()) return nullptr;
  changed_.notify_all();
  return &pieces_[taken_++ - first_];
}

BlockPtr PythonExchange::take_input(Piece& piece) {
  Lock lock(mutex_);
  if (piece.input_bytes >= kQueuedBytes || piece.input.empty()) changed_.notify_all();
  ++idle_;
  wait(lock, [&] { return input_ended_ || !piece.input.empty(); });
  --idle_;
  if (stopped_) throw Stopped();
  if (piece.input.empty() && input_error_) std::rethrow_exception(input_error_);
  if (piece.input.empty()) return nullptr;
  BlockPtr block = std::move(piece.input.front());
  piece.input.pop_front();
  piece.input_bytes -= block->bytes();
  consumed_bytes_ += block->bytes();
  return block;
}

// Only the first piece tells whether the readers keep up: they may not have come to the others yet.
void PythonExchange::add_output(Piece& piece, BlockPtr block) {
  Lock lock(mutex_);
  piece.output_bytes += block->bytes();
  piece.output.push_back(std::move(block));
  // A chunk is soon over, and waking a task for each of its batches would cost more.
  if (by_partition_ || piece.output_bytes >= kQueuedBytes) resume_parked(false);
  wait(lock, [&] { return pieces_.front().output_bytes < kQueuedBytes; });
  if (stopped_) throw Stopped();
}

void PythonExchange::end(Piece* piece, const std::exception_ptr& error) {
  const Lock lock(mutex_);
  if (piece) {
    piece->ended = true;
    piece->error = error;
    piece->input.clear();
  }
  if (!worker_error_) worker_error_ = error;
  changed();
}

bool PythonExchange::read(size_t index, BlockPtr& out) {
  const Lock lock(mutex_);
  out = nullptr;
  if (index >= taken_ && worker_error_) std::rethrow_exception(worker_error_);
  if (index >= count()) {
    if (by_partition_) return false;
    if (input_error_) std::rethrow_exception(input_error_);
    return !input_ended_;
  }
  Piece& piece = pieces_[index - first_];
  if (!piece.output.empty()) {
    out = std::move(piece.output.front());
    piece.output.pop_front();
    if (piece.output_bytes >= kQueuedBytes) changed_.notify_all();
    piece.output_bytes -= out->bytes();
    return true;
  }
  if (!piece.ended) return true;
  if (piece.error) std::rethrow_exception(piece.error);
  piece.read = true;
  for (; !pieces_.empty() && pieces_.front().read; ++first_) pieces_.pop_front();
  changed_.notify_all();
  return false;
}

bool PythonExchange::has_piece(size_t index) {
  const Lock lock(mutex_);
  return index < count();
}

bool PythonExchange::park(size_t index, const Scheduler::Job& resume) {
  const Lock lock(mutex_);
  if (can_read(index)) return false;
  parked_.emplace_back(index, resume);
  return true;
}
}  // namespace skiff
