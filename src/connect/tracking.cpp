#include "connect/tracking.h"

#include "connect/memory_use.h"
#include "connect/request_text.h"
#include "session/error_text.h"

namespace skiff {
void run_tracked(ClientSession& client, Statement& statement, const std::string& operation_id,
                 const google::protobuf::Message& request, std::function<void()> cancel,
                 FunctionRef<Listed()> work) {
  const MemoryUse planning(client.context.runtime);
  Secrets secrets;
  secrets.note("token", client.context.token);
  std::string text = request_text(request, secrets);
  const std::shared_ptr<QueryRecord>& record = statement.record();
  record->note_secrets(secrets);

  Activity& activity = client.context.activity;
  const int64_t number = activity.start({.operation_id = operation_id,
                                         .session_label = client.label(),
                                         .user = client.user,
                                         .text = std::move(text),
                                         .record = record,
                                         .cancel = std::move(cancel)});
  // However this is left, `cancel` must not be called afterwards.
  const auto discard = [&](Activity*) { activity.discard(number); };
  const std::unique_ptr<Activity, decltype(discard)> unless_finished(&activity, discard);
  try {
    if (work() == Listed::kIfItRanAPlan && record->totals().runs == 0) return;
  } catch (const std::exception&) {
    const SparkError error = record->secrets().hide(current_error());
    activity.finish(number, &error);
    throw SparkError(error);
  }
  activity.finish(number, nullptr);
}
}  // namespace skiff
