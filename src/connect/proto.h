#pragma once
#include <google/protobuf/message.h>

#include <string>
#include <string_view>
#include <vector>

#include "errors/spark_error.h"

namespace spark::connect {}

namespace skiff {
namespace proto = spark::connect;

/// The name of the field of a oneof that is set, for refusing it by name.
inline std::string_view case_name(const google::protobuf::Message& message, int field_number) {
  const auto* field = message.GetDescriptor()->FindFieldByNumber(field_number);
  return field ? field->name() : "unknown";
}

inline SparkError invalid_plan(std::string_view message) {
  return {ErrorKind::kIllegalArgument, "INVALID_PLAN_INPUT", message};
}

template <class Repeated>
std::vector<std::string> strings_of(const Repeated& repeated) {
  return {repeated.begin(), repeated.end()};
}
}  // namespace skiff
