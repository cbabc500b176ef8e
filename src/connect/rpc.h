#pragma once
#include <cstdint>
#include <functional>
#include <string>

// Calls as bytes, so that no file pays for compiling both gRPC's headers and the messages'.
namespace skiff {
struct RpcFailure {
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
  enum class Shape : uint8_t { kUnary, kManyResponses, kManyRequests };

  const char* path;
  Shape shape;
  std::function<void(RpcCall&)> handle;  ///< Throws nothing but RpcFailure.
};
}  // namespace skiff
