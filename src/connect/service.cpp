#include "connect/service.h"

#include <google/protobuf/io/coded_stream.h>
#include <zlib.h>

#include <algorithm>
#include <thread>

#include "connect/handlers.h"
#include "connect/reporting.h"
#include "connect/session_registry.h"
#include "connect/tracking.h"
#include "session/error_text.h"

namespace skiff {
namespace {
/// Two for each step of a plan.
constexpr int kMaxMessageDepth = 10'000;
constexpr std::string_view kLocalDataPrefix = "cache/";

using ClientPtr = std::shared_ptr<ClientSession>;

template <class Request>
bool read_request(RpcCall& call, Request& request) {
  std::string bytes;
  if (!call.read(bytes)) return false;
  google::protobuf::io::CodedInputStream stream(reinterpret_cast<const uint8_t*>(bytes.data()),
                                                static_cast<int>(bytes.size()));
  stream.SetRecursionLimit(kMaxMessageDepth);
  if (request.ParseFromCodedStream(&stream)) return true;
  throw invalid_plan(str_cat("The request is malformed, or past the limit of ", kMaxMessageDepth,
                             " nested messages, which is a plan ", kMaxMessageDepth / 2,
                             " steps deep. checkpoint() cuts a long chain."));
}

template <class Request>
SessionKey key_of(const Request& request) {
  return {request.user_context().user_id(), request.session_id(), request.client_type()};
}

/// Adds one to a count for as long as it lives.
class Counted {
 public:
  explicit Counted(std::atomic<int>& count) : count_(count) { ++count_; }
  Counted(const Counted&) = delete;
  ~Counted() { --count_; }

 private:
  std::atomic<int>& count_;
};

/// What a query's thread holds. The count goes last, as the server may end once it is 0.
struct Driver {
  Driver(std::atomic<int>& drivers, ClientPtr client, std::shared_ptr<ClientOperation> operation,
         proto::ExecutePlanRequest request)
      : counted(drivers),
        client(std::move(client)),
        operation(std::move(operation)),
        request(std::move(request)) {}

  Counted counted;
  ClientPtr client;
  std::shared_ptr<ClientOperation> operation;
  proto::ExecutePlanRequest request;
};

std::shared_ptr<ClientOperation> operation_to_reattach(const ClientPtr& client, const std::string& id) {
  auto operation = client->find_operation(id);
  // On NOT_FOUND the client sends the plan again, so that is only for an operation that never ran.
  if (!operation && client->state_of(id)) {
    throw SparkError(ErrorKind::kSpark, "INVALID_HANDLE.OPERATION_ABANDONED",
                     str_cat("The operation ", id, " was released."));
  }
  if (!operation) {
    throw SparkError(ErrorKind::kSpark, "INVALID_HANDLE.OPERATION_NOT_FOUND",
                     str_cat("There is no operation ", id, "."));
  }
  if (!operation->reattachable) {
    throw SparkError(ErrorKind::kSpark, "INVALID_CURSOR.NOT_REATTACHABLE",
                     str_cat("The operation ", id, " is not reattachable."));
  }
  return operation;
}

void analyze(RpcCall& call, const ClientPtr& client, proto::AnalyzePlanRequest& request) {
  proto::AnalyzePlanResponse response;
  set_session_ids(*client, response);
  Statement statement(client->session);
  const auto work = [&] {
    client->while_wanted(call, statement, [&] { analyze_plan(*client, statement, request, response); });
    return Listed::kIfItRanAPlan;
  };
  run_tracked(*client, statement, "", request, [&] { statement.cancel(); }, work);
  call.write(response.SerializeAsString(), true);
}

void release(ClientSession& client, const proto::ReleaseExecuteRequest& request,
             proto::ReleaseExecuteResponse& response) {
  const auto operation = client.find_operation(request.operation_id());
  if (!operation) return;  // Releases come in any order.
  response.set_operation_id(operation->id);
  if (request.has_release_until()) {
    operation->release_until(request.release_until().response_id());
  } else {
    client.release(operation->id);
  }
}

void interrupt(ClientSession& client, const proto::InterruptRequest& request,
               proto::InterruptResponse& response) {
  for (const auto& operation : client.operations()) {
    const bool meant =
        request.interrupt_type() == proto::InterruptRequest::INTERRUPT_TYPE_ALL ||
        operation->id == request.operation_id() ||
        (request.has_operation_tag() && std::ranges::contains(operation->tags, request.operation_tag()));
    if (meant && operation->cancel()) response.add_interrupted_ids(operation->id);
  }
  if (request.interrupt_type() == proto::InterruptRequest::INTERRUPT_TYPE_ALL)
    client.cancel_calls(ClientSession::Calls::kAll);
}

void get_status(ClientSession& client, const proto::GetStatusRequest& request,
                proto::GetStatusResponse& response) {
  using Status = proto::GetStatusResponse::OperationStatus;
  constexpr Status::OperationState kStates[] = {
      Status::OPERATION_STATE_RUNNING, Status::OPERATION_STATE_SUCCEEDED, Status::OPERATION_STATE_FAILED,
      Status::OPERATION_STATE_CANCELLED};
  std::vector<std::string> ids = strings_of(request.operation_status().operation_ids());
  if (ids.empty() && request.has_operation_status()) {
    for (const auto& operation : client.operations()) ids.push_back(operation->id);
  }
  for (const std::string& id : ids) {
    const auto state = client.state_of(id);
    Status& status = *response.add_operation_statuses();
    status.set_operation_id(id);
    status.set_state(state ? kStates[static_cast<size_t>(*state)] : Status::OPERATION_STATE_UNKNOWN);
  }
}

void artifact_statuses(ClientSession& client, const proto::ArtifactStatusesRequest& request,
                       proto::ArtifactStatusesResponse& response) {
  for (const std::string& name : request.names()) {
    (*response.mutable_statuses())[name].set_exists(
        name.starts_with(kLocalDataPrefix) && client.find_local_data(name.substr(kLocalDataPrefix.size())));
  }
}

void add_artifacts(RpcCall& call, const ClientPtr& client, proto::AddArtifactsRequest& request) {
  using Chunk = proto::AddArtifactsRequest::ArtifactChunk;
  proto::AddArtifactsResponse response;
  // Takes the first chunk, and reads the others from the call.
  const auto receive = [&](const std::string& name, const Chunk& first, int64_t chunks) {
    std::string bytes;
    bool intact = true;
    proto::AddArtifactsRequest next;
    for (int64_t index = 0; index < std::max<int64_t>(chunks, 1) && bytes.size() <= client->max_local_bytes();
         ++index) {
      if (index > 0 && !(read_request(call, next) && next.has_chunk()))
        throw invalid_plan(str_cat("The artifact ", name, " is cut short."));
      const Chunk& chunk = index == 0 ? first : next.chunk();
      intact = intact &&
               std::cmp_equal(chunk.crc(), crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data().data()),
                                                   chunk.data().size()));
      bytes += chunk.data();
    }
    if (intact && name.starts_with(kLocalDataPrefix)) {
      client->keep_local_data(name.substr(kLocalDataPrefix.size()), std::move(bytes));
    } else if (bytes.size() > client->max_local_bytes()) {
      throw invalid_plan(str_cat("The artifact ", name, " is larger than a quarter of the memory limit."));
    } else if (intact) {
      client->session.python.artifacts().add(name, bytes);
    }
    auto& summary = *response.add_artifacts();
    summary.set_name(name);
    summary.set_is_crc_successful(intact);
  };
  do {
    for (const auto& artifact : request.batch().artifacts()) receive(artifact.name(), artifact.data(), 1);
    if (const auto& begin = request.begin_chunk(); request.has_begin_chunk())
      receive(begin.name(), begin.initial_chunk(), begin.num_chunks());
  } while (read_request(call, request));
  set_session_ids(*client, response);
  call.write(response.SerializeAsString(), true);
}
}  // namespace

class Service::Impl {
 public:
  explicit Impl(const ServerContext& context) : sessions(context) {}

  /// Reads the first request and finds its session; turns what `handle` throws into the call's status.
  template <class Request>
  RpcMethod method(const char* path, std::function<void(RpcCall&, const ClientPtr&, Request&)> handle) {
    return {path, [this, handle = std::move(handle)](RpcCall& call) {
              ClientPtr client;
              try {
                Request request;
                if (!read_request(call, request)) return;
                if constexpr (!std::is_same_v<Request, proto::ReleaseSessionRequest>) {
                  client = sessions.open(key_of(request), request.client_observed_server_side_session_id());
                }
                handle(call, client, request);
              } catch (const std::exception&) {
                throw to_failure(current_error(), client.get());
              }
            }};
  }

  template <class Request, class Response>
  RpcMethod unary(const char* path, std::function<void(ClientSession&, const Request&, Response&)> answer) {
    return method<Request>(
        path, [answer = std::move(answer)](RpcCall& call, const ClientPtr& client, Request& request) {
          Response response;
          if constexpr (requires { response.session_id(); }) set_session_ids(*client, response);
          answer(*client, request, response);
          call.write(response.SerializeAsString(), true);
        });
  }

  void execute(RpcCall& call, const ClientPtr& client, proto::ExecutePlanRequest& request) {
    sessions.throw_if_draining();
    const Counted waiting(waiting_clients);
    const bool reattachable = std::ranges::any_of(request.request_options(), [](const auto& option) {
      return option.reattach_options().reattachable();
    });
    const auto operation = client->start(request.has_operation_id() ? request.operation_id() : random_uuid(),
                                         strings_of(request.tags()), reattachable);
    const auto leave = [&](ClientOperation*) {
      if (!reattachable) client->release(operation->id);
    };
    const std::unique_ptr<ClientOperation, decltype(leave)> until_sent(operation.get(), leave);
    try {
      std::thread([driver = std::make_unique<Driver>(drivers, client, operation, std::move(request))] {
        execute_plan(*driver->client, *driver->operation, driver->request);
      }).detach();
    } catch (const std::system_error& error) {
      operation->fail(
          to_failure({ErrorKind::kSpark, "LIMIT_EXCEEDED.THREADS",
                      str_cat("The system gives the server no more threads: ", error.what(), '.')},
                     client.get()));
    }
    operation->send_to(call, "", progress_reports(*client, *operation));
  }

  void reattach(RpcCall& call, const ClientPtr& client, proto::ReattachExecuteRequest& request) {
    const auto operation = operation_to_reattach(client, request.operation_id());
    const Counted waiting(waiting_clients);
    operation->send_to(call, request.last_response_id(), progress_reports(*client, *operation));
  }

  void clone(ClientSession& client, const proto::CloneSessionRequest& request,
             proto::CloneSessionResponse& response) {
    const auto copy =
        sessions.clone(client, {request.user_context().user_id(),
                                request.has_new_session_id() ? request.new_session_id() : random_uuid()});
    response.set_new_session_id(copy->id);
    response.set_new_server_side_session_id(copy->server_id);
  }

  /// Succeeds for a session that has expired, too.
  void release_session(RpcCall& call, const ClientPtr& /*none*/, proto::ReleaseSessionRequest& request) {
    sessions.close(key_of(request), request.allow_reconnect());
    proto::ReleaseSessionResponse response;
    response.set_session_id(request.session_id());
    call.write(response.SerializeAsString(), true);
  }

  SessionRegistry sessions;
  std::atomic<int> drivers{0};
  std::atomic<int> waiting_clients{0};
};

Service::Service(const ServerContext& context) : impl_(std::make_unique<Impl>(context)) {}

Service::~Service() {
  cancel_all();
  while (impl_->drivers > 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

std::vector<RpcMethod> Service::methods() {
#define SKIFF_PATH(name) "/spark.connect.SparkConnectService/" name
  Impl& impl = *impl_;
  return {
      impl.method<proto::ExecutePlanRequest>(SKIFF_PATH("ExecutePlan"),
                                             std::bind_front(&Impl::execute, &impl)),
      impl.method<proto::ReattachExecuteRequest>(SKIFF_PATH("ReattachExecute"),
                                                 std::bind_front(&Impl::reattach, &impl)),
      impl.method<proto::AddArtifactsRequest>(SKIFF_PATH("AddArtifacts"), add_artifacts),
      impl.method<proto::ReleaseSessionRequest>(SKIFF_PATH("ReleaseSession"),
                                                std::bind_front(&Impl::release_session, &impl)),
      impl.unary(SKIFF_PATH("ReleaseExecute"), std::function(release)),
      impl.method<proto::AnalyzePlanRequest>(SKIFF_PATH("AnalyzePlan"), analyze),
      impl.unary(SKIFF_PATH("Config"), std::function(configure)),
      impl.unary(SKIFF_PATH("ArtifactStatus"), std::function(artifact_statuses)),
      impl.unary(SKIFF_PATH("Interrupt"), std::function(interrupt)),
      impl.unary(SKIFF_PATH("FetchErrorDetails"), std::function(fetch_error_details)),
      impl.unary(SKIFF_PATH("GetStatus"), std::function(get_status)),
      impl.unary<proto::CloneSessionRequest, proto::CloneSessionResponse>(
          SKIFF_PATH("CloneSession"), std::bind_front(&Impl::clone, &impl)),
  };
#undef SKIFF_PATH
}

std::vector<SessionSummary> Service::sessions() const { return impl_->sessions.summaries(); }
void Service::drain() { impl_->sessions.drain(); }
bool Service::is_idle() const { return impl_->waiting_clients == 0; }
void Service::expire() { impl_->sessions.expire(); }
void Service::cancel_all() { impl_->sessions.close_all(); }
}  // namespace skiff
