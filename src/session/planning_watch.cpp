#include "session/planning_watch.h"

#include "memory/memory_manager.h"
#include "session/statement.h"

namespace skiff {
void check_planning(const Statement& statement) {
  // Nodes are too small to be noted one by one. The guess decides only how soon the memory is measured.
  constexpr size_t kBytesSinceLastCheck = InterruptibleWalks::kStepsPerCheck * size_t{1024};
  statement.throw_if_cancelled();
  statement.session().runtime.engine.memory().admit(kBytesSinceLastCheck, 0);
}

InterruptibleWalks watch_planning(const Statement& statement) {
  return InterruptibleWalks([&statement] { check_planning(statement); });
}
}  // namespace skiff
