#include "udf/channel.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <system_error>

namespace skiff {
namespace {
constexpr int kCheckMillis = 50;
using Header = std::array<char, 1 + sizeof(uint64_t)>;

/// How many bytes a call that does not wait has moved.
size_t moved(ssize_t result) {
  if (result == 0 || (result < 0 && errno != EAGAIN && errno != EINTR)) throw ChannelClosed();
  return result < 0 ? 0 : static_cast<size_t>(result);
}
}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::pair<Descriptor, Descriptor> socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a socket for Python");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

void Channel::wait_for(short event, FunctionRef<void()> check) {
  pollfd wanted{socket_.number(), event, 0};
  do check();
  while (poll(&wanted, 1, kCheckMillis) <= 0);
}

bool Channel::is_closed() const {
  pollfd wanted{socket_.number(), POLLIN, 0};
  return poll(&wanted, 1, 0) > 0;
}

void Channel::write(std::string_view bytes, FunctionRef<void()> check) {
  while (!bytes.empty()) {
    wait_for(POLLOUT, check);
    bytes.remove_prefix(
        moved(::send(socket_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT)));
  }
}

void Channel::read(std::span<char> bytes, FunctionRef<void()> check) {
  while (!bytes.empty()) {
    wait_for(POLLIN, check);
    bytes = bytes.subspan(moved(recv(socket_.number(), bytes.data(), bytes.size(), MSG_DONTWAIT)));
  }
}

void Channel::send(char letter, std::string_view bytes, FunctionRef<void()> check) {
  Header header{letter};
  const uint64_t size = bytes.size();
  std::memcpy(&header[1], &size, sizeof(size));
  write({header.data(), header.size()}, check);
  write(bytes, check);
}

char Channel::receive(std::string& bytes, FunctionRef<void()> check) {
  Header header{};
  read(header, check);
  uint64_t size = 0;
  std::memcpy(&size, &header[1], sizeof(size));
  bytes.resize(size);
  read(bytes, check);
  return header[0];
}
}  // namespace skiff
