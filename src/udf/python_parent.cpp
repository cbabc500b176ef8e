#include "udf/python_parent.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>

#include "plan/python.h"

namespace skiff {
namespace {
bool send_descriptors(const Descriptor& socket, std::array<int, 2> numbers) {
  char letter = 'W';
  iovec payload{&letter, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(numbers))> control{};
  const msghdr message{
      .msg_iov = &payload, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  header->cmsg_len = CMSG_LEN(sizeof(numbers));
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), numbers.data(), sizeof(numbers));
  return sendmsg(socket.number(), &message, MSG_NOSIGNAL) == 1;
}
}  // namespace

std::string worker_python() {
  if (const char* named = std::getenv("PYSPARK_PYTHON")) return named;
  // The engine is lib/skiff/skiff-engine.
  const auto beside =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path().parent_path() /
      "bin/python3";
  return std::filesystem::exists(beside) ? beside.string() : "python3";
}

PythonParent::~PythonParent() { stop(); }

void PythonParent::stop() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  waitpid(std::exchange(process_, 0), nullptr, 0);
}

void PythonParent::start() {
  stop();
  auto [ours, theirs] = socket_pair();
  std::array<std::string, 4> words{worker_python(), "-P", "-m", "skiff.worker"};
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
  const int error = posix_spawnp(&process_, pointers[0], &files, &attributes, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    process_ = 0;
    throw python_exception(
        str_cat("Cannot run ", words[0], ": ", std::strerror(error), ". Set PYSPARK_PYTHON for the server."));
  }
  requests_ = std::move(ours);
}

PythonWorker PythonParent::fork_worker() {
  auto [channel, their_channel] = socket_pair();
  auto [lifeline, their_lifeline] = socket_pair();
  const std::scoped_lock lock(mutex_);
  const std::array<int, 2> theirs{their_channel.number(), their_lifeline.number()};
  if (!send_descriptors(requests_, theirs)) {
    start();
    send_descriptors(requests_, theirs);  // If this fails too, the channel is found closed.
  }
  return {Channel(std::move(channel)), std::move(lifeline)};
}
}  // namespace skiff
