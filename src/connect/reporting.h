#pragma once
#include <spark/connect/base.pb.h>

#include "connect/client_operation.h"
#include "connect/proto.h"
#include "monitor/profile.h"

// What a client is told of its query's work.
namespace skiff {
class ClientSession;

/// For `df.executionInfo`, under Spark's names for the metrics.
void write_metrics(const Profile& profile, proto::ExecutePlanResponse::Metrics& metrics);
/// Progress messages, as often as the operation's settings ask.
ProgressReports progress_reports(const ClientSession& client, const ClientOperation& operation);
}  // namespace skiff
