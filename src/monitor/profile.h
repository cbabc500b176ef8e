#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "plan/node.h"

namespace skiff {
class Query;

/// What one node of a plan has done so far.
struct OperatorProfile {
  std::string_view kind;
  std::string details;
  int32_t parent = -1;  ///< Its place in the profile.
  /// False for a node that has not been reached, or whose work its parent does, as a filter does its scan's.
  bool measured = false;
  int64_t rows = 0;
  int64_t nanos = 0;  ///< Summed over the threads.
  int64_t used_bytes = 0;
  int64_t peak_bytes = 0;
  int64_t spilled_bytes = 0;
  int64_t morsels = 0;
  int64_t morsels_opened = 0;
  int64_t morsels_done = 0;
};

/// A plan's nodes, each before its inputs.
using Profile = std::vector<OperatorProfile>;

/// Gives a node's details, or nothing if none are wanted.
using DescribeNode = std::string (*)(const Plan&);
/// From any thread, while the query lives.
Profile profile_of(const Query& query, DescribeNode describe = nullptr);

/// The plan as text, with each operator's rows, time, memory and spill.
std::string profile_text(const Query& query);

/// Morsels are Spark's tasks, and the nodes that have some its stages. Later stages appear as they start.
struct Progress {
  int64_t total = 0;
  int64_t running = 0;
  int64_t done = 0;
};
Progress progress_of(const Profile& profile);
}  // namespace skiff
