#include "cli/credentials.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace skiff {
std::string read_credential(const std::string& path) {
  std::ostringstream text;
  if (!(text << std::ifstream(path).rdbuf()))
    throw std::runtime_error("cannot read " + path + ", or it is empty");
  return text.str();
}

std::string token_of(const CommandLine& options) {
  const char* variable = std::getenv(kTokenVariable);
  std::string token = variable && *variable != 0 ? variable : options.token;
  if (!options.token_file.empty()) {
    token = read_credential(options.token_file);
    token.erase(token.find_last_not_of(" \t\r\n") + 1);
    if (token.empty()) throw std::runtime_error(options.token_file + " holds no token");
  }
  if (!std::ranges::all_of(token, [](char letter) { return letter >= ' ' && letter <= '~'; }))
    throw std::runtime_error("a token is one line of printable ASCII, as clients send it in a header");
  return token;
}

bool is_on_loopback(int socket) {
  sockaddr_storage address{};
  socklen_t size = sizeof(address);
  if (getsockname(socket, reinterpret_cast<sockaddr*>(&address), &size) != 0) return false;
  if (address.ss_family == AF_INET6)
    return IN6_IS_ADDR_LOOPBACK(&reinterpret_cast<sockaddr_in6&>(address).sin6_addr);
  return ntohl(reinterpret_cast<sockaddr_in&>(address).sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}
}  // namespace skiff
