#pragma once
#include <string>

namespace skiff {
/// The name of the zone that the server runs in.
std::string machine_time_zone();
}  // namespace skiff
