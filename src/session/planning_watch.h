#pragma once
#include "plan/interruption.h"

namespace skiff {
class Statement;

/// Throws if the statement is cancelled, or if the server's memory is at its limit. A short text can stand
/// for a huge plan, such as common tables that each read the one before twice.
void check_planning(const Statement& statement);
/// Makes this thread's walks over plans do so.
InterruptibleWalks watch_planning(const Statement& statement);
}  // namespace skiff
