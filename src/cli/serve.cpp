#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "cli/commands.h"
#include "connect/service.h"
#include "connect/transport.h"

namespace skiff {
namespace {
constexpr int kTickMilliseconds = 1000;

sigset_t stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  return signals;
}
}  // namespace

void block_stop_signals() {
  const sigset_t signals = stop_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

void serve(Runtime& runtime, const CommandLine& options, int listener) {
  std::signal(SIGPIPE, SIG_IGN);
  const char* token = std::getenv(kTokenVariable);
  Service service(runtime, std::chrono::seconds(options.session_timeout_seconds));
  Transport transport(service.methods(), token ? token : "");

  const sigset_t signals = stop_signals();
  pollfd waits[] = {{signalfd(-1, &signals, SFD_CLOEXEC), POLLIN, 0},
                    {listener, POLLIN, 0},
                    {options.until_input_ends ? STDIN_FILENO : -1, POLLIN, 0}};
  while (poll(waits, std::size(waits), kTickMilliseconds) < 0 || (waits[0].revents | waits[2].revents) == 0) {
    const int connection = accept4(listener, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (connection >= 0) {
      transport.adopt(connection);
    } else if (errno != EAGAIN) {
      std::this_thread::sleep_for(
          std::chrono::milliseconds(10));  // Out of descriptors, until a client leaves.
    }
    service.expire();
  }
  // Queries unwind, so that writes remove their unfinished files. A second signal ends the process at once.
  signalfd_siginfo taken{};
  if (waits[0].revents == 0 || read(waits[0].fd, &taken, sizeof(taken)) > 0)
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  service.cancel_all();
}
}  // namespace skiff
