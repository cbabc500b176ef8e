#include "udf/python_parent.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <list>
#include <mutex>

#include "udf/python_process.h"

namespace skiff {
namespace {
bool send_descriptors(const Descriptor& socket, std::array<int, 3> numbers) {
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

struct PythonParent::State {
  std::mutex mutex;
  Descriptor requests;
  pid_t process = 0;
  std::list<std::pair<const void*, std::unique_ptr<PythonWorker>>> idle;  ///< The longest idle come first.
  size_t most_idle = 0;

  void stop() {
    if (process == 0) return;
    kill(process, SIGKILL);
    waitpid(std::exchange(process, 0), nullptr, 0);
  }
};

PythonParent::PythonParent() : state_(std::make_unique<State>()) {}

PythonParent::~PythonParent() { state_->stop(); }

std::unique_ptr<PythonWorker> PythonParent::take_worker(const void* owner) {
  const std::scoped_lock lock(state_->mutex);
  auto& idle = state_->idle;
  idle.remove_if(
      [&](const auto& entry) { return entry.first == owner && entry.second->channel.is_closed(); });
  for (auto entry = idle.end(); entry != idle.begin();) {
    if ((--entry)->first != owner) continue;
    std::unique_ptr<PythonWorker> worker = std::move(entry->second);
    idle.erase(entry);
    return worker;
  }
  auto [channel, their_channel] = socket_pair();
  auto [lifeline, their_lifeline] = socket_pair();
  const Descriptor memory = shared_memory();
  const std::array<int, 3> theirs{their_channel.number(), their_lifeline.number(), memory.number()};
  if (!send_descriptors(state_->requests, theirs)) {
    state_->stop();
    std::tie(state_->process, state_->requests) = start_python("skiff.worker");
    send_descriptors(state_->requests, theirs);  // If this fails too, the channel is found closed.
  }
  return std::make_unique<PythonWorker>(Channel(std::move(channel), memory), std::move(lifeline));
}

void PythonParent::keep_worker(const void* owner, std::unique_ptr<PythonWorker> worker, size_t most_idle) {
  const std::scoped_lock lock(state_->mutex);
  state_->most_idle = std::max(state_->most_idle, most_idle);
  state_->idle.emplace_back(owner, std::move(worker));
  if (state_->idle.size() > state_->most_idle) state_->idle.pop_front();
}

void PythonParent::end_workers(const void* owner) {
  const std::scoped_lock lock(state_->mutex);
  state_->idle.remove_if([&](const auto& entry) { return entry.first == owner; });
}
}  // namespace skiff
