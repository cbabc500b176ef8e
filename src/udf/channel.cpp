#include "udf/channel.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <system_error>

namespace skiff {
namespace {
constexpr int kCheckMillis = 20;
/// Half is for inputs and half for outputs. Only what is touched takes memory.
constexpr size_t kSharedBytes = size_t{4} << 20;

struct Header {
  uint32_t letter;
  int32_t offset;  ///< In the shared memory; -1 if the bytes follow.
  uint64_t size;

  std::span<char> bytes() { return {reinterpret_cast<char*>(this), sizeof(*this)}; }
};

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

Descriptor shared_memory() {
  Descriptor file(memfd_create("skiff-python", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (file.number() < 0 || ftruncate(file.number(), kSharedBytes) != 0 ||
      fcntl(file.number(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make shared memory for Python");
  return file;
}

Channel::Channel(Descriptor socket, const Descriptor& memory) : socket_(std::move(socket)) {
  void* mapped = mmap(nullptr, kSharedBytes, PROT_READ | PROT_WRITE, MAP_SHARED, memory.number(), 0);
  if (mapped == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(), "cannot map shared memory for Python");
  memory_.reset(static_cast<char*>(mapped));
}

void Channel::Unmap::operator()(char* memory) const { munmap(memory, kSharedBytes); }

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
  Header header{static_cast<uint32_t>(letter), -1, bytes.size()};
  write(std::string_view(header.bytes()), check);
  write(bytes, check);
}

std::span<char> Channel::input_room() const { return {memory_.get(), kSharedBytes / 2}; }

void Channel::send_input(size_t size, FunctionRef<void()> check) {
  Header header{'I', 0, size};
  write(std::string_view(header.bytes()), check);
}

char Channel::receive(std::string_view& bytes, FunctionRef<void()> check) {
  Header header{};
  read(header.bytes(), check);
  if (header.offset < 0) {
    std::string(header.size, 0).swap(received_);
    read(received_, check);
    bytes = received_;
  } else {
    bytes = std::string_view(memory_.get(), kSharedBytes).substr(header.offset, header.size);
  }
  return static_cast<char>(header.letter);
}
}  // namespace skiff
