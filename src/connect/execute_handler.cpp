#include <algorithm>

#include "connect/handlers.h"
#include "connect/literal_writer.h"
#include "connect/older_clients.h"
#include "connect/proto_types.h"
#include "connect/reporting.h"
#include "connect/tracking.h"
#include "connect/translator.h"
#include "connect/writes.h"
#include "session/command_runner.h"
#include "session/error_text.h"
#include "session/tables.h"
#include "sql/parser.h"
#include "types/type_json.h"
#include "vector/arrow_export.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
using Response = proto::ExecutePlanResponse;

/// The client answers each response with a call of its own, so small ones cost dearly.
constexpr size_t kBytesPerResponse = 2 << 20;
constexpr int64_t kMinChunkBytes = 1 << 10;
constexpr int64_t kMaxChunkBytes = 16 << 20;

class Execution {
 public:
  Execution(ClientSession& client, ClientOperation& operation, const proto::ExecutePlanRequest& request)
      : client_(client),
        operation_(operation),
        statement_(operation.statement),
        translator_(client, statement_) {
    for (const auto& option : request.request_options()) {
      const auto& chunking = option.result_chunking_options();
      if (!chunking.allow_arrow_batch_chunking()) continue;
      chunk_bytes_ = chunking.has_preferred_arrow_chunk_size()
                         ? std::clamp(chunking.preferred_arrow_chunk_size(), kMinChunkBytes, kMaxChunkBytes)
                         : kMaxChunkBytes;
    }
  }

  Listed run(const proto::Plan& plan) {
    if (plan.has_root()) {
      stream_rows(translator_.analyzed(plan.root()));
    } else if (plan.has_command()) {
      run_command(plan.command());
    } else {
      throw unsupported(str_cat("the plan ", case_name(plan, plan.op_type_case())));
    }
    send_observed_metrics();
    if (!plan.command().has_remove_cached_remote_relation_command()) send_accumulated();
    Response last;
    // The metrics ride with the end, since the client answers each response with a call.
    if (const Profile profile = statement_.record()->latest(); !profile.empty())
      write_metrics(profile, *last.mutable_metrics());
    if (operation_.reattachable) last.mutable_result_complete();
    if (operation_.reattachable || last.has_metrics()) send(last);
    return listed_;
  }

  void finish() { operation_.succeed(std::move(last_responses_)); }

 private:
  void send(Response& response) {
    set_session_ids(client_, response);
    response.set_operation_id(operation_.id);
    response.set_response_id(operation_.response_id(++responses_));
    if (query_is_running_) {
      operation_.add(response.SerializeAsString());
    } else {
      last_responses_.push_back(response.SerializeAsString());
    }
  }

  void send_observed_metrics() {
    if (statement_.observed().empty()) return;
    Response response;
    for (const ObservedMetrics& observed : statement_.observed()) {
      Response::ObservedMetrics& metrics = *response.add_observed_metrics();
      metrics.set_name(observed.name);
      metrics.set_plan_id(observed.frame);
      for (const Field& field : observed.schema) metrics.add_keys(field.name);
      for (const Value& value : observed.values) value_to_proto(value, *metrics.add_values());
    }
    send(response);
  }

  void send_accumulated() {
    for (const std::string& update : client_.session.python.take_accumulated()) {
      Response response;
      Response::ObservedMetrics& metrics = *response.add_observed_metrics();
      metrics.set_name("__python_accumulator__");
      metrics.add_values()->set_binary(update);
      send(response);
    }
  }

  ArrowEncoder encoder_for(const Schema& schema) const {
    return {schema,
            {statement_.settings().time_zone,
             statement_.setting("spark.sql.execution.arrow.useLargeVarTypes") == "true"}};
  }

  void stream_rows(const PlanPtr& plan) {
    const Schema schema = schema_of(*plan);
    const ArrowEncoder encoder = encoder_for(schema);
    Response response;  // The first carries the schema too.
    type_to_proto(Type::structure(schema), *response.mutable_schema());
    std::vector<Batch> pending;
    size_t pending_bytes = 0;
    int64_t pending_rows = 0;
    int64_t sent_rows = 0;
    const auto flush = [&] {
      send_batch(encoder.encode(pending), sent_rows, pending_rows, response);
      sent_rows += std::exchange(pending_rows, 0);
      pending.clear();
      pending_bytes = 0;
    };
    query_is_running_ = true;
    statement_.run(plan, [&](const Batch& batch) {
      const size_t row_bytes = (byte_size(batch) / batch.rows) + 1;
      const auto step = static_cast<RowIndex>((kBytesPerResponse / row_bytes) + 1);
      for (RowIndex offset = 0; offset < batch.rows; offset += step) {
        // A compact copy, so that a few selected rows do not keep their whole pages alive.
        pending.push_back(slice_rows(batch, offset, std::min(step, batch.rows - offset)));
        for (VectorPtr& column : pending.back().columns) column = compact(column);
        pending_rows += pending.back().rows;
        pending_bytes += pending.back().rows * row_bytes;
        if (pending_bytes >= kBytesPerResponse) flush();
      }
    });
    query_is_running_ = false;
    if (pending_rows > 0 || sent_rows == 0) flush();
  }

  void send_batch(std::string_view stream, int64_t first_row, int64_t rows, Response& response) {
    const size_t chunk_bytes = chunk_bytes_ == 0 ? stream.size() : chunk_bytes_;
    const auto chunks = static_cast<int64_t>((stream.size() + chunk_bytes - 1) / chunk_bytes);
    for (int64_t chunk = 0; chunk < chunks; ++chunk) {
      Response::ArrowBatch& batch = *response.mutable_arrow_batch();
      batch.set_row_count(rows);
      batch.set_start_offset(first_row);
      batch.set_data(stream.substr(chunk * chunk_bytes, chunk_bytes));
      if (chunk_bytes_ != 0) {
        batch.set_chunk_index(chunk);
        batch.set_num_chunks_in_batch(chunks);
      }
      send(response);
      response.Clear();
    }
  }

  void run_command(const proto::Command& command) {
    Response response;
    if (command.has_sql_command()) {
      run_sql(input_of(command.sql_command()), *response.mutable_sql_command_result()->mutable_relation());
      send(response);
    } else if (const auto& view = command.create_dataframe_view(); command.has_create_dataframe_view()) {
      const auto parts = parse_identifier(view.name());
      if (parts.size() > 1) {
        throw SparkError(ErrorKind::kAnalysis, "TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS",
                         "A temporary view's name has one part.");
      }
      add_resolved_view(statement_, parts[0],
                        view.is_global() ? ViewLifetime::kGlobal : ViewLifetime::kSession,
                        translator_.analyzed(view.input()), view.replace());
    } else if (const auto& write = command.write_operation(); command.has_write_operation()) {
      run_write(statement_, write, translator_.analyzed(write.input()));
    } else if (const auto& write_to = command.write_operation_v2(); command.has_write_operation_v2()) {
      run_write(statement_, write_to, translator_.analyzed(write_to.input()));
    } else if (const auto& function = command.register_function(); command.has_register_function()) {
      client_.session.catalog.python_functions().put(function.function_name(),
                                                     translator_.python_function(function));
    } else if (const auto& table = command.register_table_function(); command.has_register_table_function()) {
      client_.session.catalog.python_table_functions().put(table.function_name(),
                                                           translator_.python_function(table));
    } else if (const auto& source = command.register_data_source(); command.has_register_data_source()) {
      const auto& python = source.python_data_source();
      client_.session.catalog.python_sources().put(
          source.name(), {source.name(), python.command(), python.python_ver(), 0, {}});
    } else if (command.has_checkpoint_command()) {
      const PlanPtr plan = translator_.analyzed(command.checkpoint_command().relation());
      response.mutable_checkpoint_command_result()->mutable_relation()->set_relation_id(
          client_.keep_checkpoint(statement_.keep(plan)));
      send(response);
    } else if (command.has_remove_cached_remote_relation_command()) {
      client_.drop_checkpoint(command.remove_cached_remote_relation_command().relation().relation_id());
      listed_ = Listed::kIfItRanAPlan;
      send(response);  // The client makes this a unary call, which needs one response.
    } else if (command.ml_command().has_clean_cache()) {
      // Every client sends this as it exits. No models are held.
      response.mutable_ml_command_result()->mutable_param()->set_integer(0);
      listed_ = Listed::kIfItRanAPlan;
      send(response);
    } else {
      throw unsupported(str_cat("the command ", case_name(command, command.command_type_case())));
    }
  }

  /// The client puts `result` in its later plans. A command runs now, and only now; a query is just checked.
  void run_sql(const proto::Relation& input, proto::Relation& result) {
    const PlanPtr parsed = translator_.parsed_sql(input);
    if (const auto rows = run_if_command(statement_, parsed)) {
      result.mutable_local_relation()->set_schema(type_to_json(Type::structure(rows->schema)));
      if (!rows->batches.empty())
        result.mutable_local_relation()->set_data(encoder_for(rows->schema).encode(rows->batches));
    } else {
      statement_.analyze(parsed);
      result = input;
      listed_ = Listed::kIfItRanAPlan;
    }
  }

  ClientSession& client_;
  ClientOperation& operation_;
  Statement& statement_;
  Translator translator_;
  Listed listed_ = Listed::kAlways;
  size_t responses_ = 0;
  bool query_is_running_ = false;
  std::vector<std::string> last_responses_;
  size_t chunk_bytes_ = 0;  ///< 0 if the client cannot join chunks.
};
}  // namespace

void execute_plan(ClientSession& client, ClientOperation& operation,
                  const proto::ExecutePlanRequest& request) {
  try {
    Execution execution(client, operation, request);
    run_tracked(
        client, operation.statement, operation.id, request.plan(), [&] { operation.cancel(); },
        [&] { return execution.run(request.plan()); });
    execution.finish();
  } catch (const std::exception&) {
    operation.fail(to_failure(current_error(), &client));
  }
}
}  // namespace skiff
