#pragma once
#include <span>
#include <string>
#include <utility>

#include "errors/function_ref.h"

namespace skiff {
/// A file descriptor that is closed with it.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_;
};

/// Both ends of a local socket, which child processes do not inherit.
std::pair<Descriptor, Descriptor> socket_pair();

/// The other end has gone.
struct ChannelClosed {};

/// Messages to and from a Python worker: a letter, a size in 8 bytes, and that many bytes. Each call waits,
/// and calls `check` now and then meanwhile. Throws ChannelClosed.
class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  void send(char letter, std::string_view bytes, FunctionRef<void()> check);
  char receive(std::string& bytes, FunctionRef<void()> check);
  /// Whether the other end has gone. Requires: it is not sending.
  bool is_closed() const;

 private:
  void write(std::string_view bytes, FunctionRef<void()> check);
  void read(std::span<char> bytes, FunctionRef<void()> check);
  void wait_for(short event, FunctionRef<void()> check);

  Descriptor socket_;
};
}  // namespace skiff
