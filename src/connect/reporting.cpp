#include "connect/reporting.h"

#include "connect/handlers.h"
#include "session/known_settings.h"

namespace skiff {
void write_metrics(const Profile& profile, proto::ExecutePlanResponse::Metrics& metrics) {
  for (const OperatorProfile& node : profile) {
    auto& object = *metrics.add_metrics();
    object.set_name(node.kind);
    object.set_plan_id(metrics.metrics_size() - 1);
    object.set_parent(std::max(node.parent, 0));  // The root is its own parent.
    const auto add = [&](const char* key, const char* name, const char* type, int64_t value) {
      auto& metric = (*object.mutable_execution_metrics())[key];
      metric.set_name(name);
      metric.set_metric_type(type);
      metric.set_value(value);
    };
    if (!node.measured) continue;
    add("numOutputRows", "number of output rows", "sum", node.rows);
    add("operatorTime", "time in the operator", "nsTiming", node.nanos);
    if (node.peak_bytes == 0) continue;
    add("peakMemory", "peak memory", "size", node.peak_bytes);
    add("spillSize", "spill size", "size", node.spilled_bytes);
  }
}

ProgressReports progress_reports(const ClientSession& client, const ClientOperation& operation) {
  const auto make = [&](const std::string& response_id) {
    proto::ExecutePlanResponse response;
    set_session_ids(client, response);
    response.set_operation_id(operation.id);
    response.set_response_id(response_id);
    const Profile profile = operation.statement.record()->latest();
    const bool succeeded = operation.state() == OperationState::kSucceeded;
    auto& progress = *response.mutable_execution_progress();
    progress.set_num_inflight_tasks(succeeded ? 0 : progress_of(profile).running);
    for (size_t place = 0; place < profile.size(); ++place) {
      const OperatorProfile& node = profile[place];
      if (node.morsels == 0) continue;
      auto& stage = *progress.add_stages();
      stage.set_stage_id(static_cast<int64_t>(place));
      stage.set_num_tasks(node.morsels);
      stage.set_num_completed_tasks(succeeded ? node.morsels : node.morsels_done);  // A limit skips some.
      stage.set_done(stage.num_completed_tasks() == node.morsels);
    }
    return response.SerializeAsString();
  };
  const auto interval = setting_value(client.session.settings.values(), kProgressIntervalKey);
  return {std::chrono::milliseconds(duration_millis(interval.value_or("")).value_or(0)), make};
}
}  // namespace skiff
