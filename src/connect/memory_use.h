#pragma once
#include "memory/memory_manager.h"
#include "session/session.h"

namespace skiff {
/// Work outside the engine that takes or frees much memory. Soon after the last, what is free is returned to
/// the system.
class MemoryUse {
 public:
  explicit MemoryUse(Runtime& runtime) : memory_(runtime.engine.memory()) { memory_.begin_query(); }
  MemoryUse(const MemoryUse&) = delete;
  ~MemoryUse() { memory_.end_query(); }

 private:
  MemoryManager& memory_;
};
}  // namespace skiff
