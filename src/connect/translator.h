#pragma once
#include <spark/connect/relations.pb.h>

#include <map>

#include "connect/proto.h"
#include "plan/unresolved_expressions.h"
#include "plan/unresolved_plans.h"
#include "session/statement.h"
#include "vector/arrow_import.h"

namespace skiff {
class ClientSession;

inline StorageLevel level_from_proto(const proto::StorageLevel& level) {
  return {level.use_disk(), level.use_memory(), level.use_off_heap(), level.deserialized(),
          level.replication()};
}

/// Turns one request's relations into unresolved plans. It opens files and local data, and runs what the
/// protocol passes off as a relation: `show`, catalog calls and SQL commands.
class Translator {
 public:
  Translator(ClientSession& client, Statement& statement) : client_(client), statement_(statement) {}

  PlanPtr plan(const proto::Relation& relation);
  PlanPtr analyzed(const proto::Relation& relation) { return statement_.analyze(plan(relation)); }
  /// A query or a command, from a relation that holds SQL text.
  PlanPtr parsed_sql(const proto::Relation& relation);
  PythonFunction python_function(const proto::CommonInlineUserDefinedFunction& function) const;
  PythonFunction python_function(const proto::CommonInlineUserDefinedTableFunction& function) const;

 private:
  using ProtoExprs = google::protobuf::RepeatedPtrField<proto::Expression>;

  // relation_translator.cpp
  /// One level of the translation. A subquery's reference can make a plan deeper and larger than its request.
  class Level {
   public:
    explicit Level(Translator& translator);
    Level(const Level&) = delete;
    ~Level() { --depth_; }

   private:
    int& depth_;
  };
  PlanPtr plan_without_id(const proto::Relation& relation);
  PlanPtr join(const proto::Join& join);
  PlanPtr as_of_join(const proto::AsOfJoin& join);
  PlanPtr nearest_join(const proto::NearestByJoin& join);
  PlanPtr set_operation(const proto::SetOperation& operation);
  PlanPtr aggregate(const proto::Aggregate& aggregate);
  PlanPtr pivot(const proto::Aggregate& aggregate);
  PlanPtr unpivot(const proto::Unpivot& unpivot);
  PlanPtr repartition(const proto::RepartitionByExpression& repartition);
  PlanPtr rewritten(const proto::Relation& relation);
  PlanPtr statistics(const proto::Relation& relation);

  // python_translator.cpp
  PlanPtr python_rows(const proto::Relation& relation);
  PlanPtr python_table(const proto::CommonInlineUserDefinedTableFunction& function);
  ExprPtr table_argument(const PlanPtr& table, const proto::SubqueryExpression::TableArgOptions& options);

  // leaf_translator.cpp
  PlanPtr leaf(const proto::Relation& relation);
  PlanPtr read(const proto::Read& read);
  PlanPtr local_data(std::span<const std::string_view> streams, const std::string& schema_text);
  PlanPtr cached_local_data(const proto::ChunkedCachedLocalRelation& cached);

  // catalog_translator.cpp
  PlanPtr catalog_call(const proto::Relation& relation);

  // expression_translator.cpp
  ExprPtr expr(const proto::Expression& expression);
  Exprs exprs(const ProtoExprs& expressions);
  ExprPtr alias(const proto::Expression::Alias& alias);
  SortKey sort_key(const proto::Expression::SortOrder& order);
  ExprPtr window(const proto::Expression::Window& window, OriginPtr origin);
  ExprPtr subquery(const proto::SubqueryExpression& subquery);

  ClientSession& client_;
  Statement& statement_;
  int depth_ = 0;
  int nodes_ = 0;
  std::map<int64_t, const proto::Relation*> references_;  ///< What subqueries point to, by plan id.
  std::map<std::string, PlanPtr> leaves_;                 ///< Data that is used twice is opened once.
};
}  // namespace skiff
