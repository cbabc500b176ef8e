#include "connect/transport.h"

#include <grpcpp/impl/rpc_service_method.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <grpcpp/server_context.h>
#include <grpcpp/server_posix.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/method_handler.h>
#include <grpcpp/support/sync_stream.h>
#include <openssl/crypto.h>

namespace skiff {
namespace {
constexpr int kMaxMessageBytes = 128 << 20;
/// Enough that a query's overlapping calls start no threads.
constexpr int kIdleThreads = 6;

using ByteStream = grpc::ServerReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;

class GrpcCall : public RpcCall {
 public:
  GrpcCall(grpc::ServerContext& context, ByteStream& stream) : context_(context), stream_(stream) {}

  bool read(std::string& message) override {
    grpc::ByteBuffer buffer;
    std::vector<grpc::Slice> slices;
    if (!stream_.Read(&buffer) || !buffer.Dump(&slices).ok()) return false;
    message.clear();
    message.reserve(buffer.Length());
    for (const grpc::Slice& slice : slices)
      message.append(reinterpret_cast<const char*>(slice.begin()), slice.size());
    return true;
  }
  bool write(const std::string& message, bool last) override {
    const grpc::Slice slice(message);
    grpc::WriteOptions options;
    if (last) options.set_last_message();
    return stream_.Write(grpc::ByteBuffer(&slice, 1), options);
  }
  bool is_cancelled() const override { return context_.IsCancelled(); }

 private:
  grpc::ServerContext& context_;
  ByteStream& stream_;
};

bool carries(const grpc::ServerContext& context, const std::string& authorization) {
  const auto found = context.client_metadata().find("authorization");
  return found != context.client_metadata().end() && found->second.size() == authorization.size() &&
         CRYPTO_memcmp(found->second.data(), authorization.data(), authorization.size()) == 0;
}
}  // namespace

/// On the wire every kind of call is a stream each way. gRPC's typed handlers would refuse a message nested
/// more than 100 deep, which is a plan of 50 steps.
class Transport::Impl : public grpc::Service {
 public:
  void add(RpcMethod method, const std::string& token) {
    auto handle = [handle = std::move(method.handle), authorization = token.empty() ? "" : "Bearer " + token](
                      Impl*, grpc::ServerContext* context, ByteStream* stream) -> grpc::Status {
      if (!authorization.empty() && !carries(*context, authorization)) {
        return {grpc::StatusCode::UNAUTHENTICATED, "This server needs its token."};
      }
      try {
        GrpcCall call(*context, *stream);
        handle(call);
        return grpc::Status::OK;
      } catch (const RpcFailure& failure) {
        return {grpc::StatusCode::INTERNAL, failure.message, failure.details};
      }
    };
    AddMethod(new grpc::internal::RpcServiceMethod(
        method.path, grpc::internal::RpcMethod::BIDI_STREAMING,
        new grpc::internal::BidiStreamingHandler<Impl, grpc::ByteBuffer, grpc::ByteBuffer>(std::move(handle),
                                                                                           this)));
  }

  std::unique_ptr<grpc::Server> server;
};

Transport::Transport(std::vector<RpcMethod> methods, const std::string& token)
    : impl_(std::make_unique<Impl>()) {
  for (RpcMethod& method : methods) impl_->add(std::move(method), token);
  grpc::ServerBuilder builder;
  builder.RegisterService(impl_.get());
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, kIdleThreads);
  // Clients ping to keep a connection open through a long query.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
  impl_->server = builder.BuildAndStart();
}

Transport::~Transport() { impl_->server->Shutdown(std::chrono::system_clock::now()); }

void Transport::adopt(int socket) { grpc::AddInsecureChannelFromFd(impl_->server.get(), socket); }
}  // namespace skiff
