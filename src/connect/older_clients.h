#pragma once
#include <spark/connect/commands.pb.h>

#include "connect/proto.h"

// What clients of Spark 3.5 put in fields that later ones have replaced.
namespace skiff {
/// The relation that holds the command's text and parameters.
proto::Relation input_of(const proto::SqlCommand& command);
/// Pairs of an old name and a new one.
std::vector<std::pair<std::string, std::string>> renames_of(const proto::WithColumnsRenamed& relation);
}  // namespace skiff
