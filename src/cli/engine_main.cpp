// `skiff-engine`, which the launcher runs with its own arguments.
#include <pthread.h>

#include <csignal>
#include <filesystem>
#include <future>
#include <iostream>

#ifdef SKIFF_MIMALLOC
#include <mimalloc.h>
#endif

#include "cli/commands.h"
#include "cli/machine.h"
#include "formats/orc/orc_format.h"
#include "memory/allocation_watch.h"
#include "monitor/secrets.h"
#include "session/error_text.h"
#include "session/session.h"
#include "udf/native_functions.h"

#ifdef SKIFF_MIMALLOC
void* operator new(size_t bytes) {
  constexpr size_t kLarge = size_t{256} << 10;
  if (bytes >= kLarge) skiff::note_allocation(bytes);
  return mi_new(bytes);
}
// A library that asks this way may report a refusal as bad input, so it gets none.
void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept { return mi_new_nothrow(bytes); }
void* operator new[](size_t bytes, const std::nothrow_t& /*tag*/) noexcept { return mi_new_nothrow(bytes); }
void operator delete(void* start) noexcept { mi_free(start); }
void operator delete(void* start, size_t /*bytes*/) noexcept { mi_free(start); }
#endif

namespace skiff {
namespace {
/// Every pass recurses over plans that may be thousands of nodes deep. Only touched pages take memory.
constexpr size_t kStackBytes = size_t{256} << 20;

void enlarge_new_stacks() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

RuntimeOptions runtime_options(const CommandLine& options) {
  // The rest is left to the client, which mostly runs beside the server.
  const int64_t default_memory = usable_memory_bytes() / 4 * 3;
  return {.threads = options.threads > 0 ? options.threads : usable_cores(),
          .memory_limit_bytes = options.memory_limit_bytes > 0 ? options.memory_limit_bytes : default_memory,
          .spill_folder = options.spill_folder.empty() ? std::filesystem::temp_directory_path().string()
                                                       : options.spill_folder,
          .caches_pages = !options.no_page_cache,
          .settings = options.settings};
}

void run_engine(const CommandLine& options) {
  // OpenSSL would look in the folder that it was built in, which someone else may own on this machine.
  setenv("OPENSSL_CONF", "/dev/null", 0);
  signal(SIGXFSZ, SIG_IGN);  // Past a limit on file size, the write fails like one to a full disk.
  orc::use_shipped_time_zones();
  enlarge_new_stacks();
  for (const std::string& library : options.native_libraries) load_native_functions(library);
  if (!options.settings.empty()) Settings{options.settings};  // Refuses a bad one before any client comes.
  if (options.command == CommandLine::Command::kSql) {
    Runtime runtime(runtime_options(options));
    std::async(std::launch::async, [&] { run_sql(runtime, options); }).get();
    return;
  }
  block_stop_signals();
  Runtime runtime(runtime_options(options));
  serve(runtime, options);
}
}  // namespace
}  // namespace skiff

int main(int count, char** arguments) {
  int status = 0;
  try {
    skiff::run_engine(skiff::parse_command_line(count, arguments));
  } catch (const std::exception&) {
    std::cerr << skiff::describe_error(skiff::Secrets().hide(skiff::current_error())) << '\n';
    status = 1;
  }
#ifdef SKIFF_MIMALLOC
  // Requests that no query waits for may be under way, in libraries that must not be torn down beneath them.
  std::cout.flush();
  std::quick_exit(status);
#endif
  return status;
}
