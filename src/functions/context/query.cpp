#include "functions/collection/rows.h"
#include "functions/context/family.h"
#include "types/time_zone.h"

// The functions that tell of, or act on, the running query.
namespace skiff {
namespace {
using enum TypeId;

VectorPtr increasing_ids(const KernelCall& call) {
  if (!*call.state) *call.state = std::make_shared<int64_t>(int64_t{call.partition} << 33);
  int64_t& next = *static_cast<int64_t*>(call.state->get());
  const MutableVectorPtr result = make_flat(kLong, call.rows);
  for (RowIndex row = 0; row < call.rows; ++row) result->data<int64_t>()[row] = next++;
  return result;
}

FunctionEntry from_settings(std::string_view description, Value (*read)(const SqlSettings&)) {
  return overloaded(description, 0, 0, [read](const CallSite& call) {
    const Value value = read(call.settings);
    ScalarFunction function = bind_scalar(call, {}, value.type(), constant_kernel(value));
    function.variant += str_cat(value.hash());
    return function;
  });
}

int64_t local_now(const SqlSettings& settings) {
  return TimeZone::named(settings.time_zone).to_local(settings.now_micros);
}

ScalarFunction bind_raise_error(const CallSite& call) {
  const bool bare = call.settings.flag("spark.sql.legacy.raiseErrorWithoutErrorClass");
  const auto raise = [bare](const Row& row, VectorBuilder& /*out*/) {
    const std::string message(row[0].is_null() ? "null" : row[0].text());
    throw SparkError(ErrorKind::kRuntime, bare ? "" : "USER_RAISED_EXCEPTION", message,
                     {{"errorMessage", message}});
  };
  return bind_rows(call, {kString}, kNull, raise, kNullable | kSeesNulls | kRaises);
}
}  // namespace

void register_query_context(FunctionRegistry& registry) {
  using In = const SqlSettings&;
  registry.add({"monotonically_increasing_id", "distributed_id"},
               fixed("The row's number in its partition, with the partition in the upper 31 bits.", {}, kLong,
                     increasing_ids, kVolatile));
  registry.add({"spark_partition_id"}, fixed(
                                           "The row's partition.", {}, kInt,
                                           [](const KernelCall& call) {
                                             return constant_of(Value::of_int(call.partition), call.rows);
                                           },
                                           kVolatile));
  registry.add({"current_timestamp", "now"}, from_settings("When the query started.", [](In settings) {
                 return Value::of_integer(kTimestamp, settings.now_micros);
               }));
  registry.add({"localtimestamp"},
               from_settings("The wall-clock time when the query started.", [](In settings) {
                 return Value::of_integer(kTimestampNtz, local_now(settings));
               }));
  registry.add({"current_date", "curdate"}, from_settings("The day when the query started.", [](In settings) {
                 return Value::of_integer(kDate, day_of_micros(local_now(settings)));
               }));
  registry.add({"current_schema", "current_database"},
               from_settings("The session's current database.",
                             [](In settings) { return Value::of_string(settings.current_database); }));
  registry.add({"current_catalog"}, from_settings("The session's current catalog.", [](In settings) {
                 return Value::of_string(settings.current_catalog);
               }));
  registry.add({"current_user", "user", "session_user"},
               from_settings("The user whom the server runs as.",
                             [](In settings) { return Value::of_string(settings.user); }));
  registry.add({"current_path"}, from_settings("Where names of one part are sought.", [](In settings) {
                 const auto path = settings.overrides.find("skiff.currentPath");
                 return Value::of_string(path == settings.overrides.end() ? "" : path->second);
               }));
  registry.add({"current_timezone"}, from_settings("The session's time zone.", [](In settings) {
                 return Value::of_string(settings.time_zone);
               }));
  registry.add({"version"}, fixed("The version of Spark that Skiff follows, and then its own name.", {},
                                  kString, constant_kernel(Value::of_string("4.2.0 skiff"))));
  registry.add({"raise_error"}, overloaded("Fails the query with a message.", 1, 1, bind_raise_error));
}
}  // namespace skiff
