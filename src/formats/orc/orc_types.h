#pragma once
#include <orc/Type.hh>

#include "types/type.h"

namespace skiff::orc {
/// The scale of a decimal that states none.
constexpr int kUnstatedScale = 10;

/// As Spark infers it, all nullable. Throws SparkError for a type that Spark refuses.
Type spark_type(const ::orc::Type& stored);
/// The struct that Spark writes for these columns. Throws SparkError for a type that has none.
std::unique_ptr<::orc::Type> stored_type(const Schema& schema);
}  // namespace skiff::orc
