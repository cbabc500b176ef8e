#pragma once
#include <spark/connect/expressions.pb.h>

#include "connect/proto.h"
#include "types/value.h"

namespace skiff {
void value_to_proto(const Value& value, proto::Expression::Literal& out);
}  // namespace skiff
