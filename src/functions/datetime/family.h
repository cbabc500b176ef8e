#pragma once

// Each adds the functions of one file.
namespace skiff {
class FunctionRegistry;

void register_datetime_construction(FunctionRegistry& registry);
void register_datetime_conversions(FunctionRegistry& registry);
void register_date_arithmetic(FunctionRegistry& registry);
void register_date_parts(FunctionRegistry& registry);
void register_time_buckets(FunctionRegistry& registry);
}  // namespace skiff
