#include "udf/python_process.h"

#include <spawn.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>

#include "plan/python.h"

namespace skiff {
std::string worker_python() {
  if (const char* named = std::getenv("PYSPARK_PYTHON")) return named;
  // The engine is lib/skiff/skiff-engine.
  const auto beside =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path().parent_path() /
      "bin/python3";
  return std::filesystem::exists(beside) ? beside.string() : "python3";
}

std::pair<pid_t, Descriptor> start_python(const std::string& module) {
  auto [ours, theirs] = socket_pair();
  std::array<std::string, 4> words{worker_python(), "-P", "-m", module};
  const std::array<char*, 5> pointers{words[0].data(), words[1].data(), words[2].data(), words[3].data()};
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, theirs.number(), STDIN_FILENO);
  // The server's threads block the signals that stop it.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
  pid_t process = 0;
  const int error = posix_spawnp(&process, pointers[0], &files, &attributes, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    throw python_exception(
        str_cat("Cannot run ", words[0], ": ", std::strerror(error), ". Set PYSPARK_PYTHON for the server."));
  }
  return {process, std::move(ours)};
}
}  // namespace skiff
