#pragma once
#include <spark/connect/base.pb.h>

#include "connect/client_session.h"
#include "connect/proto.h"

// What the larger calls do once the service has found their session. They throw SparkError.
namespace skiff {
/// The driver's whole job: runs the plan, adds its responses, and ends the operation. Throws nothing.
void execute_plan(ClientSession& client, ClientOperation& operation,
                  const proto::ExecutePlanRequest& request);
void analyze_plan(ClientSession& client, Statement& statement, const proto::AnalyzePlanRequest& request,
                  proto::AnalyzePlanResponse& response);
void configure(ClientSession& client, const proto::ConfigRequest& request, proto::ConfigResponse& response);

/// The error in the form from which the client picks its exception. With a session, which keeps the error,
/// the client can fetch the whole text and the place.
RpcFailure to_failure(const SparkError& error, ClientSession* client);
void fetch_error_details(ClientSession& client, const proto::FetchErrorDetailsRequest& request,
                         proto::FetchErrorDetailsResponse& response);

template <class Response>
void set_session_ids(const ClientSession& client, Response& response) {
  response.set_session_id(client.id);
  response.set_server_side_session_id(client.server_id);
}
}  // namespace skiff
