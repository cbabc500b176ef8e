#include "connect/transport.h"

#include <absl/log/globals.h>
#include <absl/log/initialize.h>
#include <absl/log/log_sink_registry.h>
#include <absl/status/status.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/rpc_service_method.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/method_handler.h>
#include <grpcpp/support/sync_stream.h>
#include <unistd.h>

#include "errors/spark_error.h"
#include "memory/resident.h"
#include "monitor/log.h"
#include "monitor/query_record.h"

namespace skiff {
namespace {
constexpr int kMaxMessageBytes = 128 << 20;
/// Enough that a query's overlapping calls start no threads.
constexpr int kIdleThreads = 6;
/// A peer that has vanished without closing its connection is found out within twice this.
constexpr int kPingMillis = 60'000;
constexpr const char* kServiceName = "spark.connect.SparkConnectService";

using Bytes = grpc::ByteBuffer;
using Stream = grpc::ServerReaderWriter<Bytes, Bytes>;

class GrpcCall : public RpcCall {
 public:
  GrpcCall(grpc::ServerContext& context, Stream& stream) : context_(context), stream_(stream) {}

  bool read(std::string& message) override {
    Bytes bytes;
    std::vector<grpc::Slice> slices;
    if (!stream_.Read(&bytes) || !bytes.Dump(&slices).ok()) return false;
    message.clear();
    message.reserve(bytes.Length());
    for (const grpc::Slice& slice : slices)
      message.append(reinterpret_cast<const char*>(slice.begin()), slice.size());
    return true;
  }
  bool write(const std::string& message, bool last) override {
    const grpc::Slice slice(message);
    grpc::WriteOptions options;
    if (last) options.set_last_message();
    return stream_.Write(Bytes(&slice, 1), options);
  }
  bool is_cancelled() const override { return context_.IsCancelled(); }

 private:
  grpc::ServerContext& context_;
  Stream& stream_;
};

/// gRPC and protobuf log what a client gets wrong, and would wait for standard error to take it.
class LibraryLog final : public absl::LogSink {
 public:
  explicit LibraryLog(Log& log) : log_(log) {
    absl::InitializeLog();
    absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
    absl::AddLogSink(this);
  }
  ~LibraryLog() override { absl::RemoveLogSink(this); }

  void Send(const absl::LogEntry& entry) override {
    constexpr size_t kMaxBytes = 500;
    log_.write(LogLevel::kInfo, "library",
               JsonObject().text("message", shortened(entry.text_message(), kMaxBytes)));
  }

 private:
  Log& log_;
};

std::string_view authorization_of(const grpc::ServerContext& context) {
  const auto found = context.client_metadata().find("authorization");
  if (found == context.client_metadata().end()) return {};
  return {found->second.data(), found->second.size()};
}

std::shared_ptr<grpc::ServerCredentials> credentials_of(const Guard& guard) {
  if (guard.certificate.empty()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options;
  options.pem_key_cert_pairs.push_back({guard.private_key, guard.certificate});
  return grpc::SslServerCredentials(options);
}
}  // namespace

/// Registers handlers as generated code does, but for bytes: the generated ones refuse a message that is
/// nested more than 100 deep, which is a plan of 50 steps. Every call is taken as a stream both ways, which
/// is the same on the wire, so that the token is checked before any request is read.
class Transport::Impl : public grpc::Service {
 public:
  explicit Impl(Log& log) : library_log(log) {}

  void add(const RpcMethod& method, const Guard& guard, Log& log) {
    const auto handle = [handle = method.handle, &guard, &log](Impl*, grpc::ServerContext* context,
                                                               Stream* stream) -> grpc::Status {
      if (!guard.admits(authorization_of(*context))) {
        log.write(LogLevel::kInfo, "token_refused", JsonObject().text("peer", context->peer()));
        return {grpc::StatusCode::UNAUTHENTICATED, "This server needs its token."};
      }
      GrpcCall call(*context, *stream);
      try {
        handle(call);
        share_thread_memory();
        return grpc::Status::OK;
      } catch (const RpcFailure& failure) {
        return {static_cast<grpc::StatusCode>(failure.code), failure.message, failure.details};
      }
    };
    namespace internal = grpc::internal;
    AddMethod(
        new internal::RpcServiceMethod(method.path, internal::RpcMethod::BIDI_STREAMING,
                                       new internal::BidiStreamingHandler<Impl, Bytes, Bytes>(handle, this)));
  }

  LibraryLog library_log;
  std::unique_ptr<grpc::experimental::PassiveListener> listener;
  std::unique_ptr<grpc::Server> server;
};

Transport::Transport(const std::vector<RpcMethod>& methods, const Guard& guard, Log& log)
    : impl_(std::make_unique<Impl>(log)) {
  for (const RpcMethod& method : methods) impl_->add(method, guard, log);
  grpc::EnableDefaultHealthCheckService(true);
  grpc::ServerBuilder builder;
  builder.RegisterService(impl_.get());
  builder.experimental().AddPassiveListener(credentials_of(guard), impl_->listener);
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, kIdleThreads);
  // Clients ping to keep a connection open through a long query.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kPingMillis);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingMillis);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  impl_->server = builder.BuildAndStart();
  SKIFF_CHECK(impl_->server != nullptr);
  impl_->server->GetHealthCheckService()->SetServingStatus(kServiceName, true);
}

Transport::~Transport() { impl_->server->Shutdown(std::chrono::system_clock::now()); }

void Transport::adopt(int socket) {
  if (!impl_->listener->AcceptConnectedFd(socket).ok()) close(socket);
}

void Transport::report_not_serving() { impl_->server->GetHealthCheckService()->Shutdown(); }
}  // namespace skiff
