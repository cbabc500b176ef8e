#pragma once
#include "analyzer/analysis.h"
#include "plan/unresolved_pipes.h"

namespace skiff {
Relation resolve(const UnresolvedPipe& node, Analysis& analysis);
}  // namespace skiff
