#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "cli/commands.h"
#include "cli/credentials.h"
#include "connect/service.h"
#include "connect/transport.h"
#include "monitor/page.h"
#include "session/session.h"

namespace skiff {
namespace {
using SteadyClock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kTick(250);
/// After a query's last row the client makes a few more calls before it hands the rows to its program.
constexpr std::chrono::seconds kLinger(1);

sigset_t stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  return signals;
}

/// The socket that the launcher has left, or -1. Python's workers must not inherit it.
int take_listener(const char* variable) {
  const char* number = std::getenv(variable);
  const int listener = number ? std::stoi(number) : -1;
  if (listener >= 0) fcntl(listener, F_SETFD, FD_CLOEXEC);
  return listener;
}

void allow_most_descriptors() {
  rlimit descriptors{};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  descriptors.rlim_cur = descriptors.rlim_max;
  setrlimit(RLIMIT_NOFILE, &descriptors);
}

class Acceptor {
 public:
  Acceptor(Service& service, Transport& transport, int listener, bool until_input_ends)
      : service_(service),
        transport_(transport),
        listener_(listener),
        input_(until_input_ends ? STDIN_FILENO : -1) {
    const sigset_t signals = stop_signals();
    signals_ = signalfd(-1, &signals, SFD_CLOEXEC);
  }

  /// Takes connections for up to a tick. Gives the signal that came, or 0. The input's end counts as SIGINT.
  int step() {
    pollfd waits[] = {{signals_, POLLIN, 0}, {input_, POLLIN, 0}, {listener_, POLLIN, 0}};
    poll(waits, std::size(waits), kTick.count());
    if (signalfd_siginfo taken{}; waits[0].revents != 0 && read(signals_, &taken, sizeof(taken)) > 0)
      return static_cast<int>(taken.ssi_signo);
    if (waits[1].revents != 0) return SIGINT;
    if (const int connection = accept4(listener_, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
        connection >= 0) {
      transport_.adopt(connection);
    } else if (errno != EAGAIN) {
      std::this_thread::sleep_for(
          std::chrono::milliseconds(10));  // Out of descriptors, until a client leaves.
    }
    if (SteadyClock::now() >= expire_at_) {
      service_.expire();
      expire_at_ = SteadyClock::now() + kTick;
    }
    return 0;
  }

  /// Lets the queries that clients wait for finish, until the time is up or another signal comes.
  void drain(std::chrono::seconds timeout) {
    service_.drain();
    transport_.report_not_serving();
    const auto deadline = SteadyClock::now() + timeout;
    SteadyClock::time_point busy_until;
    do {
      if (!service_.is_idle()) busy_until = SteadyClock::now() + kTick + kLinger;
    } while (SteadyClock::now() < std::min(deadline, busy_until) && step() == 0);
  }

 private:
  Service& service_;
  Transport& transport_;
  int listener_;
  int input_;
  int signals_ = -1;
  SteadyClock::time_point expire_at_;
};

Guard guard_of(const CommandLine& options) {
  Guard guard{token_of(options)};
  if (options.certificate_file.empty()) return guard;
  guard.certificate = read_credential(options.certificate_file);
  guard.private_key = read_credential(options.key_file);
  try {
    check_certificate(guard);
  } catch (const std::invalid_argument& problem) {
    throw SparkError(ErrorKind::kIllegalArgument, "",
                     str_cat("Cannot use ", options.certificate_file, " and ", options.key_file,
                             " for TLS: ", problem.what(), '.'));
  }
  return guard;
}

LogLevel level_named(std::string_view name) {
  if (name == "info") return LogLevel::kInfo;
  return name == "warning" ? LogLevel::kWarning : LogLevel::kOff;
}
}  // namespace

void block_stop_signals() {
  const sigset_t signals = stop_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

void serve(Runtime& runtime, const CommandLine& options) {
  const int listener = take_listener(kListenerVariable);
  const int page_listener = take_listener(kPageListenerVariable);
  if (listener < 0) throw std::runtime_error("skiff-engine is started by the skiff command.");
  std::signal(SIGPIPE, SIG_IGN);
  allow_most_descriptors();

  const Guard guard = guard_of(options);
  Log log(level_named(options.log_level));
  Activity activity(log, page_listener >= 0);
  const ServerContext context{runtime,
                              activity,
                              log,
                              guard.token,
                              std::chrono::seconds(options.session_timeout_seconds),
                              options.max_sessions};
  Service service(context);
  Transport transport(service.methods(), guard, log);
  const ServerView view{runtime.engine, activity, log, [&] { return service.sessions(); }};
  std::optional<HttpServer> page;
  if (page_listener >= 0)
    page.emplace(page_listener, guard,
                 std::bind_front(answer_page_request, std::cref(view), std::cref(guard)));
  log.write(LogLevel::kInfo, "started",
            JsonObject()
                .number("threads", runtime.options.threads)
                .number("memory_limit_bytes", runtime.options.memory_limit_bytes)
                .raw("needs_token", guard.token.empty() ? "false" : "true")
                .raw("tls", guard.certificate.empty() ? "false" : "true"));
  if (guard.certificate.empty() && !is_on_loopback(listener)) {
    log.write(LogLevel::kWarning, "no_tls",
              JsonObject().text("message", "The token and all data cross the network in the clear."));
  }

  Acceptor acceptor(service, transport, listener, options.until_input_ends);
  int signal = 0;
  while (signal == 0) signal = acceptor.step();
  if (signal == SIGTERM && options.drain_timeout_seconds > 0) {
    log.write(LogLevel::kInfo, "draining", JsonObject().number("running", activity.counts().running));
    acceptor.drain(std::chrono::seconds(options.drain_timeout_seconds));
  }
  log.write(LogLevel::kInfo, "stopping", JsonObject().number("running", activity.counts().running));
  // Queries unwind, so that writes remove their unfinished files. One more signal ends the process at once.
  const sigset_t signals = stop_signals();
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  service.cancel_all();
}
}  // namespace skiff
