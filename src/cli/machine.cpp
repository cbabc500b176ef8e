#include "cli/machine.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <vector>

namespace skiff {
namespace {
/// The process's cgroups and those above them, in either version of the hierarchy.
std::vector<std::filesystem::path> cgroup_folders() {
  std::vector<std::filesystem::path> folders;
  std::ifstream memberships("/proc/self/cgroup");
  std::string id;
  std::string controllers;
  std::string group;
  while (getline(memberships, id, ':') && getline(memberships, controllers, ':') &&
         getline(memberships, group)) {
    folders.push_back(std::filesystem::path("/sys/fs/cgroup") / controllers);
    for (const auto& step : std::filesystem::path(group).relative_path())
      folders.push_back(folders.back() / step);
  }
  return folders;
}

/// 0 where the file is absent or says "max".
int64_t number_in(const std::filesystem::path& file) {
  int64_t number = 0;
  return std::ifstream(file) >> number ? number : 0;
}
}  // namespace

int usable_cores() {
  cpu_set_t allowed;
  int64_t cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                       : sysconf(_SC_NPROCESSORS_ONLN);
  for (const auto& folder : cgroup_folders()) {
    int64_t quota = 0;
    int64_t period = 0;
    if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
      quota = number_in(folder / "cpu.cfs_quota_us");
      period = number_in(folder / "cpu.cfs_period_us");
    }
    if (quota > 0 && period > 0) cores = std::min(cores, (quota + period - 1) / period);
  }
  return static_cast<int>(cores);
}

int64_t usable_memory_bytes() {
  int64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const auto& folder : cgroup_folders()) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      if (const int64_t limit = number_in(folder / name); limit > 0) bytes = std::min(bytes, limit);
    }
  }
  return bytes;
}
}  // namespace skiff
