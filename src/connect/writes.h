#pragma once
#include <spark/connect/commands.pb.h>

#include "connect/proto.h"
#include "session/statement.h"

// `df.write` and `df.writeTo`. The rows are resolved.
namespace skiff {
void run_write(Statement& statement, const proto::WriteOperation& write, const PlanPtr& rows);
void run_write(Statement& statement, const proto::WriteOperationV2& write, const PlanPtr& rows);
}  // namespace skiff
