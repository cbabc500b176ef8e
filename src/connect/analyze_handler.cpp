#include <limits>
#include <set>

#include "analyzer/analyzer.h"
#include "connect/handlers.h"
#include "connect/proto_types.h"
#include "connect/translator.h"
#include "plan/rewrite.h"
#include "plan/table.h"
#include "session/error_text.h"
#include "session/schema_text.h"
#include "sql/parser.h"

namespace skiff {
namespace {
constexpr const char* kSparkVersion = "4.2.0";

ExplainMode mode_of(proto::AnalyzePlanRequest::Explain::ExplainMode mode) {
  using Message = proto::AnalyzePlanRequest::Explain;
  switch (mode) {
    case Message::EXPLAIN_MODE_EXTENDED:
      return ExplainMode::kExtended;
    case Message::EXPLAIN_MODE_CODEGEN:
      return ExplainMode::kCodegen;
    case Message::EXPLAIN_MODE_COST:
      return ExplainMode::kCost;
    case Message::EXPLAIN_MODE_FORMATTED:
      return ExplainMode::kFormatted;
    default:
      return ExplainMode::kSimple;
  }
}

void add_input_files(const PlanPtr& plan, std::set<std::string>& files) {
  if (const auto* scan = plan->as<Scan>()) files.insert_range(scan->table->input_files());
  for_each_plan(*plan, [&](const PlanPtr& input) { add_input_files(input, files); });
}
}  // namespace

void analyze_plan(ClientSession& client, Statement& statement, const proto::AnalyzePlanRequest& request,
                  proto::AnalyzePlanResponse& response) {
  using Request = proto::AnalyzePlanRequest;
  Translator translator(client, statement);
  const auto analyzed = [&](const auto& message) { return translator.analyzed(message.plan().root()); };
  const auto form_of = [&](const proto::Plan& plan) {
    return canonical(without_cache_marks(translator.analyzed(plan.root())));
  };
  CachedPlans& cached = client.session.catalog.cached_plans();
  const auto key_of = [&](const auto& message) {
    return cache_key(translator.plan(message.relation()), client.session.catalog, statement.settings());
  };
  switch (request.analyze_case()) {
    case Request::kSchema:
      type_to_proto(Type::structure(schema_of(*analyzed(request.schema()))),
                    *response.mutable_schema()->mutable_schema());
      break;
    case Request::kExplain:
      response.mutable_explain()->set_explain_string(valid_utf8(statement.explain(
          translator.plan(request.explain().plan().root()), mode_of(request.explain().explain_mode()))));
      break;
    case Request::kTreeString: {
      const int level = request.tree_string().level();
      response.mutable_tree_string()->set_tree_string(schema_tree(
          schema_of(*analyzed(request.tree_string())), level > 0 ? level : std::numeric_limits<int>::max()));
      break;
    }
    case Request::kIsLocal: {
      const proto::Relation& root = request.is_local().plan().root();
      response.mutable_is_local()->set_is_local(root.has_local_relation());
      break;
    }
    case Request::kIsStreaming:
      analyzed(request.is_streaming());  // A streaming source is refused.
      response.mutable_is_streaming();
      break;
    case Request::kInputFiles: {
      std::set<std::string> files;
      add_input_files(analyzed(request.input_files()), files);
      response.mutable_input_files()->mutable_files()->Add(files.begin(), files.end());
      break;
    }
    case Request::kSparkVersion:
      response.mutable_spark_version()->set_version(kSparkVersion);
      break;
    case Request::kDdlParse:
      type_to_proto(parse_type(request.ddl_parse().ddl_string(), statement.settings()),
                    *response.mutable_ddl_parse()->mutable_parsed());
      break;
    case Request::kJsonToDdl:
      response.mutable_json_to_ddl()->set_ddl_string(
          schema_ddl(schema_from_text(request.json_to_ddl().json_string(), statement.settings())));
      break;
    case Request::kSameSemantics:
      response.mutable_same_semantics()->set_result(equal(*form_of(request.same_semantics().target_plan()),
                                                          *form_of(request.same_semantics().other_plan())));
      break;
    case Request::kSemanticHash:
      response.mutable_semantic_hash()->set_result(
          static_cast<int32_t>(hash_of(*form_of(request.semantic_hash().plan()))));
      break;
    case Request::kPersist:
      cached.add(key_of(request.persist()), request.persist().has_storage_level()
                                                ? level_from_proto(request.persist().storage_level())
                                                : StorageLevel());
      response.mutable_persist();
      break;
    case Request::kUnpersist:
      cached.remove(key_of(request.unpersist()));
      response.mutable_unpersist();
      break;
    case Request::kGetStorageLevel: {
      const CacheEntryPtr entry = cached.entry(cached.find(key_of(request.get_storage_level())).value_or(-1));
      const StorageLevel level = entry ? entry->level : StorageLevel{false, false, false, false};
      proto::StorageLevel& out = *response.mutable_get_storage_level()->mutable_storage_level();
      out.set_use_disk(level.disk);
      out.set_use_memory(level.memory);
      out.set_use_off_heap(level.off_heap);
      out.set_deserialized(level.deserialized);
      out.set_replication(level.replication);
      break;
    }
    default:
      throw unsupported(str_cat("the analysis ", case_name(request, request.analyze_case())));
  }
}
}  // namespace skiff
