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

using Bytes = grpc::ByteBuffer;

Bytes to_bytes(const std::string& message) {
  const grpc::Slice slice(message);
  return {&slice, 1};
}

/// Each direction is a single message or a stream.
class GrpcCall : public RpcCall {
 public:
  bool read(std::string& message) override {
    Bytes bytes;
    if (request) {
      bytes = *std::exchange(request, nullptr);
    } else if (!reader || !reader->Read(&bytes)) {
      return false;
    }
    std::vector<grpc::Slice> slices;
    if (!bytes.Dump(&slices).ok()) return false;
    message.clear();
    message.reserve(bytes.Length());
    for (const grpc::Slice& slice : slices)
      message.append(reinterpret_cast<const char*>(slice.begin()), slice.size());
    return true;
  }
  bool write(const std::string& message, bool last) override {
    if (response) {
      *response = to_bytes(message);
      return true;
    }
    grpc::WriteOptions options;
    if (last) options.set_last_message();
    return writer->Write(to_bytes(message), options);
  }
  bool is_cancelled() const override { return context->IsCancelled(); }

  void use(const Bytes* single) { request = single; }
  void use(Bytes* single) { response = single; }
  void use(grpc::ServerReader<Bytes>* stream) { reader = stream; }
  void use(grpc::ServerWriter<Bytes>* stream) { writer = stream; }

  grpc::ServerContext* context = nullptr;
  const Bytes* request = nullptr;
  Bytes* response = nullptr;
  grpc::ServerReader<Bytes>* reader = nullptr;
  grpc::ServerWriter<Bytes>* writer = nullptr;
};

bool carries(const grpc::ServerContext& context, const std::string& authorization) {
  const auto found = context.client_metadata().find("authorization");
  return found != context.client_metadata().end() && found->second.size() == authorization.size() &&
         CRYPTO_memcmp(found->second.data(), authorization.data(), authorization.size()) == 0;
}
}  // namespace

/// Registers handlers as generated code does, but for bytes: the generated ones refuse a message that is
/// nested more than 100 deep, which is a plan of 50 steps.
class Transport::Impl : public grpc::Service {
 public:
  void add(const RpcMethod& method, const std::string& token) {
    const auto handle = [handle = method.handle, authorization = token.empty() ? "" : "Bearer " + token](
                            Impl*, grpc::ServerContext* context, auto* in, auto* out) -> grpc::Status {
      if (!authorization.empty() && !carries(*context, authorization)) {
        return {grpc::StatusCode::UNAUTHENTICATED, "This server needs its token."};
      }
      GrpcCall call;
      call.context = context;
      call.use(in);
      call.use(out);
      try {
        handle(call);
        return grpc::Status::OK;
      } catch (const RpcFailure& failure) {
        return {grpc::StatusCode::INTERNAL, failure.message, failure.details};
      }
    };
    namespace internal = grpc::internal;
    const auto add_as = [&](internal::RpcMethod::RpcType type, internal::MethodHandler* handler) {
      AddMethod(new internal::RpcServiceMethod(method.path, type, handler));
    };
    if (method.shape == RpcMethod::Shape::kUnary) {
      add_as(internal::RpcMethod::NORMAL_RPC,
             new internal::RpcMethodHandler<Impl, Bytes, Bytes>(handle, this));
    } else if (method.shape == RpcMethod::Shape::kManyResponses) {
      add_as(internal::RpcMethod::SERVER_STREAMING,
             new internal::ServerStreamingHandler<Impl, Bytes, Bytes>(handle, this));
    } else {
      add_as(internal::RpcMethod::CLIENT_STREAMING,
             new internal::ClientStreamingHandler<Impl, Bytes, Bytes>(handle, this));
    }
  }

  std::unique_ptr<grpc::Server> server;
};

Transport::Transport(const std::vector<RpcMethod>& methods, const std::string& token)
    : impl_(std::make_unique<Impl>()) {
  for (const RpcMethod& method : methods) impl_->add(method, token);
  grpc::ServerBuilder builder;
  builder.RegisterService(impl_.get());
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, kIdleThreads);
  // Clients ping to keep a connection open through a long query.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  impl_->server = builder.BuildAndStart();
}

Transport::~Transport() { impl_->server->Shutdown(std::chrono::system_clock::now()); }

void Transport::adopt(int socket) { grpc::AddInsecureChannelFromFd(impl_->server.get(), socket); }
}  // namespace skiff
