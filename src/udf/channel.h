#pragma once
#include <memory>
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

/// A file in memory for a Channel, whose size nobody can change.
Descriptor shared_memory();

/// The other end has gone.
struct ChannelClosed {};

/// Messages to and from a Python worker, as python/skiff/worker/channel.py describes them. Each call waits,
/// and calls `check` now and then meanwhile. Throws ChannelClosed.
class Channel {
 public:
  /// `memory` is from `shared_memory`.
  Channel(Descriptor socket, const Descriptor& memory);

  /// The bytes go through the socket.
  void send(char letter, std::string_view bytes, FunctionRef<void()> check);
  /// Room for the next input, which `send_input` then announces. It is free once the worker has asked for
  /// one.
  std::span<char> input_room() const;
  void send_input(size_t size, FunctionRef<void()> check);
  /// `bytes` holds until the next call of any kind.
  char receive(std::string_view& bytes, FunctionRef<void()> check);
  /// Whether the other end has gone. Requires: it is not sending.
  bool is_closed() const;

 private:
  void write(std::string_view bytes, FunctionRef<void()> check);
  void read(std::span<char> bytes, FunctionRef<void()> check);
  void wait_for(short event, FunctionRef<void()> check);

  struct Unmap {
    void operator()(char* memory) const;
  };

  Descriptor socket_;
  std::unique_ptr<char, Unmap> memory_;
  std::string received_;
};
}  // namespace skiff
