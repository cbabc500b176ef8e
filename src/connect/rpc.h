#pragma once
#include <cstdint>
#include <functional>
#include <string>

// Calls as bytes, so that no file pays for compiling both gRPC's headers and the messages'.
namespace skiff {
struct RpcFailure {
  /// gRPC's numbers. On kUnavailable clients try again.
  enum class Code : uint8_t { kInternal = 13, kUnavailable = 14 };

  Code code = Code::kInternal;
  std::string message;
  std::string details;  ///< A serialized google.rpc.Status.
};

/// One call of any shape, used by the thread that handles it.
class RpcCall {
 public:
  virtual ~RpcCall() = default;
  /// False once the client has sent all.
  virtual bool read(std::string& message) = 0;
  /// Waits while the client is behind. False once it has gone. A last message travels with the status.
  virtual bool write(const std::string& message, bool last) = 0;
  virtual bool is_cancelled() const = 0;
};

struct RpcMethod {
  const char* path;
  std::function<void(RpcCall&)> handle;  ///< Throws nothing but RpcFailure.
};
}  // namespace skiff
