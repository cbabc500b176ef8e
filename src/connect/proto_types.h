#pragma once
#include <spark/connect/expressions.pb.h>

#include "connect/proto.h"
#include "types/sql_settings.h"
#include "types/value.h"

namespace skiff {
Type type_from_proto(const proto::DataType& type, const SqlSettings& settings);
void type_to_proto(const Type& type, proto::DataType& out);
/// From JSON or DDL.
Schema schema_from_text(const std::string& text, const SqlSettings& settings);
Value value_from_proto(const proto::Expression::Literal& literal, const SqlSettings& settings);
}  // namespace skiff
