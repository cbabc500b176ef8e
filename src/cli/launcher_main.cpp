// The `skiff` command. It opens the socket before the engine's libraries load, so a client can connect at
// once, and then becomes the engine; for `submit`, `shell` and `check` it becomes Python.
#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <filesystem>
#include <iostream>

#include "cli/command_line.h"
#include "cli/credentials.h"
#include "errors/str_cat.h"

namespace skiff {
namespace {
/// Spark's port for its page, and how many after it are tried.
constexpr uint16_t kPagePort = 4040;
constexpr uint16_t kPagePortRetries = 16;

void require(bool succeeded, const std::string& what) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), what);
}

std::filesystem::path own_folder() { return std::filesystem::read_symlink("/proc/self/exe").parent_path(); }

/// Leaves the socket for the engine under the name `variable`, and gives its host and port as in a URL.
std::string listen_on(const CommandLine& options, uint16_t port, const char* variable) {
  const std::string& host = options.host;
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found)) {
    throw std::runtime_error(str_cat("cannot resolve ", host, ": ", gai_strerror(error)));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> address(found, freeaddrinfo);
  const int on = 1;
  const int listener = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK, 0);
  const std::string failure = str_cat("cannot listen on ", host, ":", port);
  const auto close_socket = [](const int* number) { close(*number); };
  std::unique_ptr<const int, decltype(close_socket)> unless_kept(&listener);
  require(
      listener >= 0 && setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) == 0 &&
          setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on)) == 0 &&  // Connections inherit it.
          bind(listener, address->ai_addr, address->ai_addrlen) == 0,
      failure);
  if (token_of(options).empty() && !is_on_loopback(listener)) {
    throw std::runtime_error(str_cat("listening on ", host,
                                     " needs a token, since a client can run code and read "
                                     "files as this user. Give --token-file, or set ",
                                     kTokenVariable, '.'));
  }
  require(
      listen(listener, SOMAXCONN) == 0 && getsockname(listener, address->ai_addr, &address->ai_addrlen) == 0,
      failure);
  setenv(variable, std::to_string(*unless_kept.release()).c_str(), 1);
  char bound_port[NI_MAXSERV] = {};
  getnameinfo(address->ai_addr, address->ai_addrlen, nullptr, 0, bound_port, sizeof(bound_port),
              NI_NUMERICSERV);
  return str_cat(host.contains(':') ? str_cat("[", host, "]") : host, ":", bound_port);
}

std::string listen_for_page(const CommandLine& options) {
  for (uint16_t port = kPagePort; !options.page_port && port <= kPagePort + kPagePortRetries; ++port) {
    try {
      return listen_on(options, port, kPageListenerVariable);
    } catch (const std::system_error&) {
      continue;
    }
  }
  return listen_on(options, options.page_port.value_or(0), kPageListenerVariable);
}

[[noreturn]] void become(const std::string& program, char* const* arguments) {
  execvp(program.c_str(), arguments);
  throw std::system_error(errno, std::generic_category(), "cannot run " + program);
}

[[noreturn]] void become_engine(char** arguments) {
  become(own_folder().parent_path() / "lib/skiff/skiff-engine", arguments);
}

/// The interpreter of the environment that Skiff is installed in, unless Spark's variables name another.
std::string python_program() {
  for (const char* variable : {"PYSPARK_DRIVER_PYTHON", "PYSPARK_PYTHON"}) {
    if (const char* named = std::getenv(variable)) return named;
  }
  const std::filesystem::path beside = own_folder() / "python3";
  return std::filesystem::exists(beside) ? beside.string() : "python3";
}

[[noreturn]] void become_python(int count, char** arguments) {
  setenv("SKIFF_EXECUTABLE", std::filesystem::read_symlink("/proc/self/exe").c_str(), 1);
  setenv("PYTHONHASHSEED", "0", 0);  // As under spark-submit.
  if (std::string_view(arguments[1]) == "shell" && isatty(STDOUT_FILENO))
    setenv("SPARK_CONNECT_PROGRESS_BAR_ENABLED", "1", 0);  // As in pyspark's shell.
  std::vector<std::string> words{python_program(), "-P", "-m", "skiff"};
  words.insert(words.end(), arguments + 1, arguments + count);
  std::vector<char*> pointers(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  become(words[0], pointers.data());
}

[[noreturn]] void launch(int count, char** arguments) {
  const CommandLine options = parse_command_line(count, arguments);
  if (options.command == CommandLine::Command::kPython) become_python(count, arguments);
  if (options.command == CommandLine::Command::kSql) become_engine(arguments);
  std::string lines =
      str_cat("Skiff is listening on sc://", listen_on(options, options.port, kListenerVariable), '\n');
  unsetenv(kPageListenerVariable);
  if (options.page) {
    lines += str_cat("Its page is at ", options.certificate_file.empty() ? "http://" : "https://",
                     listen_for_page(options), '\n');
  }
  std::cout << lines << std::flush;  // At once, as a reader may close the pipe after the first line.
  become_engine(arguments);
}
}  // namespace
}  // namespace skiff

int main(int count, char** arguments) {
  try {
    skiff::launch(count, arguments);
  } catch (const std::exception& error) {
    std::cerr << "skiff: " << error.what() << '\n';
    return 1;
  }
}
