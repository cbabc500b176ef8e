#include "exec/engine.h"

#include "exec/block_table.h"
#include "exec/materialize.h"
#include "exec/ordered_results.h"
#include "exec/planner.h"

namespace skiff {
Engine::Engine(int threads, int64_t memory_limit_bytes, std::string spill_folder)
    : memory_(std::make_unique<MemoryManager>(memory_limit_bytes, std::move(spill_folder))),
      scheduler_(std::make_unique<Scheduler>(threads, memory_limit_bytes / 8)) {}

Engine::~Engine() = default;

Query::Query(Engine& engine, PlanPtr plan, ExecutionOptions options)
    : plan_(std::move(plan)), context_(std::make_unique<QueryContext>(engine, options)) {}

Query::~Query() = default;

void Query::run(const std::function<void(Batch)>& consume) {
  const AllocationWatch watch = context_->watch_allocations();
  for_each_in_order(*context_, Planner(*context_).stream_of(*plan_), context_->stats(*plan_),
                    [&](Batch batch, size_t) {
                      const AllocationWatch unwatched(nullptr);
                      consume(std::move(batch));
                      return true;
                    });
}

void Query::write(Writer& writer) {
  {
    const AllocationWatch watch = context_->watch_allocations();
    write_in_order(*context_, Planner(*context_).stream_of(*plan_), context_->stats(*plan_), writer);
  }
  context_->throw_if_cancelled();
  writer.commit();
}

TablePtr Query::keep() {
  const AllocationWatch watch = context_->watch_allocations();
  Stream stream = Planner(*context_).stream_of(*plan_);
  const int32_t partitions = stream.partitions;
  Blocks blocks = materialize(*context_, std::move(stream), context_->stats(*plan_));
  return make_block_table(schema_of(*plan_), std::move(blocks), partitions);
}

void Query::cancel() { context_->cancel(); }
}  // namespace skiff
