#pragma once
#include <google/protobuf/message.h>

#include "connect/client_session.h"

namespace skiff {
/// Whether a request that succeeded is worth a line on the page and in the log.
enum class Listed : uint8_t { kAlways, kIfItRanAPlan };

/// Does a request's work where the page can show and cancel it, and logs its end. Throws what `work` throws,
/// as a SparkError that is free of secrets.
void run_tracked(ClientSession& client, Statement& statement, const std::string& operation_id,
                 const google::protobuf::Message& request, std::function<void()> cancel,
                 FunctionRef<Listed()> work);
}  // namespace skiff
