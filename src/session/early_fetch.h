#pragma once
#include "memory/reservation.h"
#include "plan/node.h"

namespace skiff {
/// Starts fetching the first splits of all the remote files that a plan scans. Otherwise the optimizer's
/// samples and each join's build side would wait for the network in turn. They find the bytes while the
/// result lives.
std::shared_ptr<void> fetch_early(const PlanPtr& plan, MemoryManager& memory);
}  // namespace skiff
