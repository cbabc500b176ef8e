#pragma once
#include "analyzer/analysis.h"

namespace skiff {
/// Gives `input` a hidden column for a call of `window` or `session_window` among the items and keys, and
/// makes them read it. Rows are dropped that have no time, and repeated for each sliding window.
void assign_time_windows(Relation& input, UnresolvedSelect& select, Analysis& analysis);
/// `window_time`: the last instant of a window that one of those gave.
ExprPtr make_window_time(const ExprPtr& window, const SqlSettings& settings);
}  // namespace skiff
