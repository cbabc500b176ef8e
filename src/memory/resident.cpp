#include "memory/resident.h"

#include <malloc.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <mutex>

#ifdef SKIFF_MIMALLOC
#include <mimalloc.h>
#endif

#include "errors/str_cat.h"

namespace skiff {
namespace {
void add_descendants(pid_t process, std::vector<pid_t>& found) {
  std::error_code ended;
  for (std::filesystem::directory_iterator thread(str_cat("/proc/", process, "/task"), ended), end;
       thread != end; thread.increment(ended)) {
    std::ifstream children(thread->path() / "children");
    for (pid_t child = 0; children >> child;) {
      found.push_back(child);
      add_descendants(child, found);
    }
  }
}
}  // namespace

int64_t resident_bytes(pid_t process) {
  int64_t mapped = 0;
  int64_t resident = 0;
  int64_t of_files = 0;
  std::ifstream(str_cat("/proc/", process, "/statm")) >> mapped >> resident >> of_files;
  return (resident - of_files) * ::sysconf(_SC_PAGESIZE);
}

int64_t proportional_bytes(pid_t process) {
  std::ifstream figures(str_cat("/proc/", process, "/smaps_rollup"));
  int64_t kibibytes = 0;
  for (std::string word; figures >> word;) {
    if (word == "Pss_Anon:" && figures >> kibibytes) return kibibytes * 1024;
  }
  return resident_bytes(process);
}

std::vector<pid_t> descendants() {
  std::vector<pid_t> found;
  siginfo_t unused;
  const bool has_children = ::waitid(P_ALL, 0, &unused, WEXITED | WNOHANG | WNOWAIT) == 0;
  if (has_children) add_descendants(::getpid(), found);
  return found;
}

void return_free_memory() {
#ifdef SKIFF_MIMALLOC
  // By default it returns only whole huge pages, so a few small objects would keep hundreds of megabytes.
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  const long usual_kibibytes = mi_option_get(mi_option_minimal_purge_size);
  mi_option_set(mi_option_minimal_purge_size, 64);
  mi_collect(true);
  mi_option_set(mi_option_minimal_purge_size, usual_kibibytes);
#endif
  ::malloc_trim(0);
}

void share_thread_memory() {
#ifdef SKIFF_MIMALLOC
  mi_thread_done();  // The thread's next allocation starts it anew.
#endif
}

void use_small_pages() {
  ::prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
#ifdef SKIFF_MIMALLOC
  mi_option_set(mi_option_minimal_purge_size, 64);
#endif
}
}  // namespace skiff
