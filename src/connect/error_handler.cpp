#include <google/rpc/error_details.pb.h>
#include <google/rpc/status.pb.h>

#include "connect/handlers.h"
#include "session/error_text.h"
#include "types/json_string.h"

namespace skiff {
namespace {
/// The trailers hold the message twice, once with three bytes for each that is not ASCII, in 8 KiB.
constexpr size_t kMaxTrailerMessageBytes = 1024;

/// The JVM classes of Spark's exception, the most specific first.
std::vector<std::string> classes_of(const SparkError& error) {
  const std::string spark = "org.apache.spark.";
  if (error.condition() == "PYTHON_EXCEPTION") return {spark + "api.python.PythonException"};
  switch (error.kind()) {
    case ErrorKind::kSpark:
      return {spark + "SparkException"};
    case ErrorKind::kAnalysis:
      return {spark + "sql.AnalysisException"};
    case ErrorKind::kParse:
      return {spark + "sql.catalyst.parser.ParseException", spark + "sql.AnalysisException"};
    case ErrorKind::kArithmetic:
      return {spark + "SparkArithmeticException", "java.lang.ArithmeticException"};
    case ErrorKind::kNumberFormat:
      return {spark + "SparkNumberFormatException", "java.lang.NumberFormatException"};
    case ErrorKind::kDateTime:
      return {spark + "SparkDateTimeException", "java.time.DateTimeException"};
    case ErrorKind::kIllegalArgument:
      return {spark + "SparkIllegalArgumentException", "java.lang.IllegalArgumentException"};
    case ErrorKind::kArrayIndexOutOfBounds:
      return {spark + "SparkArrayIndexOutOfBoundsException", "java.lang.ArrayIndexOutOfBoundsException"};
    case ErrorKind::kNoSuchElement:
      return {spark + "SparkNoSuchElementException"};
    case ErrorKind::kUnsupportedOperation:
      return {spark + "SparkUnsupportedOperationException", "java.lang.UnsupportedOperationException"};
    case ErrorKind::kRuntime:
      return {spark + "SparkRuntimeException"};
    case ErrorKind::kUpgrade:
      return {spark + "SparkUpgradeException"};
  }
  SKIFF_UNREACHABLE();
}

void describe_context(const Origin& origin, proto::FetchErrorDetailsResponse::QueryContext& context) {
  context.set_summary(describe_origin(origin));
  if (!origin.sql) {
    context.set_context_type(proto::FetchErrorDetailsResponse::QueryContext::DATAFRAME);
    context.set_fragment(origin.fragment);
    context.set_call_site(origin.call_site);
    return;
  }
  context.set_fragment(origin.sql->substr(origin.begin, origin.end - origin.begin));
  context.set_start_index(utf16_length(origin.sql->substr(0, origin.begin)));
  context.set_stop_index(context.start_index() + utf16_length(context.fragment()) - 1);
}
}  // namespace

RpcFailure to_failure(const SparkError& error, ClientSession* client) {
  const std::vector<std::string> classes = classes_of(error);
  google::rpc::ErrorInfo info;
  info.set_reason(classes[0]);
  info.set_domain("org.apache.spark");
  auto& metadata = *info.mutable_metadata();
  metadata["classes"] = str_cat("[", str_join(classes, ",", json_string), "]");
  if (!error.condition().empty()) metadata["errorClass"] = error.condition();
  if (!error.sql_state().empty()) metadata["sqlState"] = error.sql_state();
  if (client) metadata["errorId"] = client->keep_error(error);

  const auto code =
      error.condition() == kDrainingCondition ? RpcFailure::Code::kUnavailable : RpcFailure::Code::kInternal;
  google::rpc::Status status;
  status.set_code(static_cast<int>(code));
  status.set_message(valid_utf8(describe_error(error).substr(0, kMaxTrailerMessageBytes)));
  SKIFF_CHECK(status.add_details()->PackFrom(info));
  return {code, status.message(), status.SerializeAsString()};
}

void fetch_error_details(ClientSession& client, const proto::FetchErrorDetailsRequest& request,
                         proto::FetchErrorDetailsResponse& response) {
  const auto error = client.find_error(request.error_id());
  if (!error) return;
  response.set_root_error_idx(0);
  auto& details = *response.add_errors();
  for (const std::string& name : classes_of(*error)) details.add_error_type_hierarchy(name);
  details.set_message(describe_error(*error));
  auto& throwable = *details.mutable_spark_throwable();
  // The JVM's client words a condition itself, from parameters that few errors here have, and fails without.
  const bool is_jvm = request.client_type().starts_with("_SPARK_CONNECT_SCALA");
  if (!error->condition().empty() && !is_jvm) throwable.set_error_class(error->condition());
  if (!error->sql_state().empty()) throwable.set_sql_state(error->sql_state());
  for (const auto& [name, value] : error->parameters())
    (*throwable.mutable_message_parameters())[name] = valid_utf8(value);
  if (error->origin()) describe_context(*error->origin(), *throwable.add_query_contexts());
}
}  // namespace skiff
