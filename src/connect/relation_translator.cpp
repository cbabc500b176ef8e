#include "connect/older_clients.h"
#include "connect/proto_types.h"
#include "connect/translator.h"
#include "plan/observation.h"
#include "plan/rewrite.h"
#include "plan/unresolved_pivots.h"
#include "plan/unresolved_ranked_joins.h"
#include "session/frame_rewrites.h"
#include "session/planning_watch.h"
#include "sql/grouping_sets.h"
#include "sql/parser.h"
#include "sql/table_commands.h"

namespace skiff {
namespace {
using Relation = proto::Relation;

constexpr int kMaxDepth = 5000;
constexpr int kMaxNodes = 2'000'000;

JoinKind join_kind(proto::Join::JoinType type) {
  switch (type) {
    case proto::Join::JOIN_TYPE_FULL_OUTER:
      return JoinKind::kFull;
    case proto::Join::JOIN_TYPE_LEFT_OUTER:
      return JoinKind::kLeft;
    case proto::Join::JOIN_TYPE_RIGHT_OUTER:
      return JoinKind::kRight;
    case proto::Join::JOIN_TYPE_LEFT_ANTI:
      return JoinKind::kAnti;
    case proto::Join::JOIN_TYPE_LEFT_SEMI:
      return JoinKind::kSemi;
    default:
      return JoinKind::kInner;
  }
}

/// Any kind but inner and left is given as full, for the caller to refuse.
JoinKind join_kind(const std::string& written) {
  std::string name = ascii_lower(written);
  std::erase(name, '_');
  if (name == "inner") return JoinKind::kInner;
  return name == "left" || name == "leftouter" ? JoinKind::kLeft : JoinKind::kFull;
}

std::vector<Value> values_of(const google::protobuf::RepeatedPtrField<proto::Expression::Literal>& literals,
                             const SqlSettings& settings) {
  std::vector<Value> values;
  for (const auto& literal : literals) values.push_back(value_from_proto(literal, settings));
  return values;
}

ExprPtr int_literal(int32_t number) { return make_literal(Value::of_int(number)); }
}  // namespace

Translator::Level::Level(Translator& translator) : depth_(translator.depth_) {
  if (depth_ == kMaxDepth) {
    throw SparkError(
        ErrorKind::kAnalysis, "LIMIT_EXCEEDED.PLAN_DEPTH",
        str_cat("The plan is more than ", kMaxDepth, " steps deep. checkpoint() cuts a long chain."));
  }
  if (++translator.nodes_ > kMaxNodes) {
    throw SparkError(ErrorKind::kAnalysis, "LIMIT_EXCEEDED.PLAN_SIZE",
                     str_cat("The plan has more than ", kMaxNodes, " steps and expressions."));
  }
  if (translator.nodes_ % InterruptibleWalks::kStepsPerCheck == 0) check_planning(translator.statement_);
  ++depth_;
}

PlanPtr Translator::plan(const Relation& relation) {
  const Level level(*this);
  PlanPtr translated = plan_without_id(relation);
  if (!relation.common().has_plan_id()) return translated;
  return make_plan(UnresolvedHint{std::move(translated)}, nullptr, relation.common().plan_id());
}

PlanPtr Translator::plan_without_id(const Relation& relation) {
  switch (relation.rel_type_case()) {
    case Relation::kProject: {
      const auto& project = relation.project();
      return make_plan(UnresolvedSelect{project.has_input() ? plan(project.input()) : nullptr,
                                        exprs(project.expressions())});
    }
    case Relation::kFilter:
      return make_plan(
          UnresolvedFilter{plan(relation.filter().input()), expr(relation.filter().condition())});
    case Relation::kJoin:
      return join(relation.join());
    case Relation::kLateralJoin: {
      const auto& join = relation.lateral_join();
      return make_plan(
          UnresolvedJoin{.left = plan(join.left()),
                         .right = plan(join.right()),
                         .kind = join_kind(join.join_type()),
                         .condition = join.has_join_condition() ? expr(join.join_condition()) : nullptr,
                         .lateral = true});
    }
    case Relation::kMapPartitions:
    case Relation::kGroupMap:
    case Relation::kCoGroupMap:
      return python_rows(relation);
    case Relation::kCommonInlineUserDefinedTableFunction:
      return python_table(relation.common_inline_user_defined_table_function());
    case Relation::kAsOfJoin:
      return as_of_join(relation.as_of_join());
    case Relation::kNearestByJoin:
      return nearest_join(relation.nearest_by_join());
    case Relation::kCollectMetrics: {
      const auto& observe = relation.collect_metrics();
      return make_plan(UnresolvedObservation{plan(observe.input()), observe.name(), exprs(observe.metrics()),
                                             relation.common().plan_id()});
    }
    case Relation::kWithWatermark:  // It means nothing to a batch query.
      return plan(relation.with_watermark().input());
    case Relation::kTranspose:
      return FrameRewrites(statement_, plan(relation.transpose().input()))
          .transpose(exprs(relation.transpose().index_columns()));
    case Relation::kSetOp:
      return set_operation(relation.set_op());
    case Relation::kAggregate:
      return aggregate(relation.aggregate());
    case Relation::kSort: {
      UnresolvedSort sort{.input = plan(relation.sort().input()), .global = relation.sort().is_global()};
      for (const auto& order : relation.sort().order()) sort.keys.push_back(sort_key(order));
      return make_plan(std::move(sort));
    }
    case Relation::kLimit:
      return make_plan(
          UnresolvedLimit{plan(relation.limit().input()), int_literal(relation.limit().limit())});
    case Relation::kOffset:
      return make_plan(
          UnresolvedLimit{plan(relation.offset().input()), nullptr, int_literal(relation.offset().offset())});
    case Relation::kTail:
      return make_plan(UnresolvedTail{plan(relation.tail().input()), relation.tail().limit()});
    case Relation::kSample: {
      const auto& sample = relation.sample();
      PlanPtr input = plan(sample.input());
      if (sample.deterministic_order()) input = FrameRewrites(statement_, input).in_fixed_order();
      return make_plan(
          UnresolvedSample{input, sample.lower_bound(), sample.upper_bound(), sample.with_replacement(),
                           sample.has_seed() ? sample.seed() : statement_.settings().now_micros});
    }
    case Relation::kDeduplicate: {
      const auto& distinct = relation.deduplicate();
      if (distinct.within_watermark()) throw unsupported("dropDuplicatesWithinWatermark");
      UnresolvedDeduplicate node{plan(distinct.input())};
      if (!distinct.all_columns_as_keys()) node.names = strings_of(distinct.column_names());
      return make_plan(std::move(node));
    }
    case Relation::kSubqueryAlias:
      return make_plan(
          UnresolvedRename{plan(relation.subquery_alias().input()), relation.subquery_alias().alias()});
    case Relation::kToDf:
      return make_plan(
          UnresolvedRename{plan(relation.to_df().input()), "", strings_of(relation.to_df().column_names())});
    case Relation::kWithColumnsRenamed: {
      UnresolvedRenameColumns node{plan(relation.with_columns_renamed().input())};
      for (const auto& [from, to] : renames_of(relation.with_columns_renamed())) {
        node.from.push_back(from);
        node.to.push_back(to);
      }
      return make_plan(std::move(node));
    }
    case Relation::kWithColumns: {
      UnresolvedWithColumns node{plan(relation.with_columns().input())};
      for (const auto& column : relation.with_columns().aliases()) node.columns.push_back(alias(column));
      return make_plan(std::move(node));
    }
    case Relation::kDrop: {
      const auto& drop = relation.drop();
      return make_plan(
          UnresolvedDrop{plan(drop.input()), exprs(drop.columns()), strings_of(drop.column_names())});
    }
    case Relation::kRepartition: {
      const auto& parts = relation.repartition();
      return make_plan(UnresolvedRepartition{
          plan(parts.input()), parts.shuffle() ? Partitioning::kRoundRobin : Partitioning::kCoalesce,
          parts.num_partitions()});
    }
    case Relation::kRepartitionByExpression:
      return repartition(relation.repartition_by_expression());
    case Relation::kHint:
      return make_plan(UnresolvedHint{plan(relation.hint().input()), relation.hint().name(),
                                      exprs(relation.hint().parameters())});
    case Relation::kUnresolvedTableValuedFunction: {
      const auto& function = relation.unresolved_table_valued_function();
      return make_plan(UnresolvedTableFunction{function.function_name(), exprs(function.arguments())});
    }
    case Relation::kWithRelations:
      if (relation.with_relations().root().has_sql()) return leaf(relation);
      for (const Relation& reference : relation.with_relations().references()) {
        references_[reference.common().plan_id()] = &reference;
      }
      return plan(relation.with_relations().root());
    case Relation::kFillNa:
    case Relation::kDropNa:
    case Relation::kReplace:
    case Relation::kToSchema:
      return rewritten(relation);
    case Relation::kUnpivot:
      return unpivot(relation.unpivot());
    case Relation::kDescribe:
    case Relation::kSummary:
    case Relation::kCorr:
    case Relation::kCov:
    case Relation::kApproxQuantile:
    case Relation::kFreqItems:
    case Relation::kSampleBy:
    case Relation::kCrosstab:
      return statistics(relation);
    default:
      return leaf(relation);
  }
}

PlanPtr Translator::parsed_sql(const Relation& relation) {
  const proto::SQL& sql =
      relation.has_with_relations() ? relation.with_relations().root().sql() : relation.sql();
  SqlParameters parameters{.positional = exprs(sql.pos_arguments())};
  for (const auto& [name, value] : sql.named_arguments()) parameters.named[name] = expr(value);
  const PlanPtr parsed = statement_.parse(sql.query(), std::move(parameters));
  if (!relation.has_with_relations()) return parsed;

  // The DataFrames that were passed to `spark.sql`, each under a name that the text uses.
  std::vector<CommonTable> tables;
  for (const Relation& reference : relation.with_relations().references()) {
    tables.push_back({reference.subquery_alias().alias(), plan(reference.subquery_alias().input())});
  }
  const auto with_tables = [&](const PlanPtr& query) { return make_plan(UnresolvedWith{tables, query}); };
  const bool holds_query = parsed->is<CreateView>() || parsed->is<CreateTable>() || parsed->is<Insert>() ||
                           parsed->is<Explain>() || parsed->is<Describe>();
  return holds_query ? map_plans(parsed, with_tables) : with_tables(parsed);
}

PlanPtr Translator::join(const proto::Join& join) {
  return make_plan(UnresolvedJoin{plan(join.left()), plan(join.right()), join_kind(join.join_type()),
                                  join.has_join_condition() ? expr(join.join_condition()) : nullptr,
                                  strings_of(join.using_columns())});
}

PlanPtr Translator::as_of_join(const proto::AsOfJoin& join) {
  using enum UnresolvedAsOfJoin::Direction;
  const std::string direction = ascii_lower(join.direction());
  if (direction != "backward" && direction != "forward" && direction != "nearest") {
    throw SparkError(ErrorKind::kAnalysis, "AS_OF_JOIN.UNSUPPORTED_DIRECTION",
                     "An as-of join's direction is backward, forward or nearest.");
  }
  const JoinKind kind = join_kind(join.join_type());
  if (kind != JoinKind::kInner && kind != JoinKind::kLeft)
    throw unsupported(str_cat("a ", join.join_type(), " as-of join"));
  return make_plan(UnresolvedAsOfJoin{
      {plan(join.left()), plan(join.right()), kind, join.has_join_expr() ? expr(join.join_expr()) : nullptr,
       strings_of(join.using_columns())},
      expr(join.left_as_of()),
      expr(join.right_as_of()),
      join.has_tolerance() ? expr(join.tolerance()) : nullptr,
      join.allow_exact_matches(),
      direction == "backward"  ? kBackward
      : direction == "forward" ? kForward
                               : kNearest});
}

PlanPtr Translator::nearest_join(const proto::NearestByJoin& join) {
  return make_plan(UnresolvedNearestJoin{plan(join.left()), plan(join.right()), join_kind(join.join_type()),
                                         expr(join.ranking_expression()), join.num_results(),
                                         ascii_lower(join.direction()) == "similarity"});
}

PlanPtr Translator::set_operation(const proto::SetOperation& operation) {
  using Kind = UnresolvedSetOperation::Kind;
  Kind kind = Kind::kUnion;
  if (operation.set_op_type() == proto::SetOperation::SET_OP_TYPE_INTERSECT) kind = Kind::kIntersect;
  if (operation.set_op_type() == proto::SetOperation::SET_OP_TYPE_EXCEPT) kind = Kind::kExcept;
  return make_plan(UnresolvedSetOperation{kind,
                                          {plan(operation.left_input()), plan(operation.right_input())},
                                          operation.is_all(),
                                          operation.by_name(),
                                          operation.allow_missing_columns()});
}

PlanPtr Translator::aggregate(const proto::Aggregate& aggregate) {
  if (aggregate.has_pivot()) return pivot(aggregate);
  UnresolvedSelect select{
      plan(aggregate.input()), exprs(aggregate.grouping_expressions()), {Grouping::Kind::kSets}};
  Grouping& grouping = select.grouping;
  GroupingSets each_key;
  for (const ExprPtr& item : select.items) each_key.push_back({key_index(grouping, item)});
  if (aggregate.group_type() == proto::Aggregate::GROUP_TYPE_ROLLUP) grouping.sets = roll_up(each_key);
  if (aggregate.group_type() == proto::Aggregate::GROUP_TYPE_CUBE) grouping.sets = cube(each_key);
  for (const auto& set : aggregate.grouping_sets()) {
    std::vector<size_t> indexes;
    for (const ExprPtr& key : exprs(set.grouping_set())) indexes.push_back(key_index(grouping, key));
    grouping.sets.push_back(std::move(indexes));
  }
  if (!statement_.settings().flag("spark.sql.retainGroupColumns", true)) select.items.clear();
  select.items.append_range(exprs(aggregate.aggregate_expressions()));
  return make_plan(std::move(select));
}

PlanPtr Translator::pivot(const proto::Aggregate& aggregate) {
  UnresolvedPivot node{.input = plan(aggregate.input()),
                       .aggregates = exprs(aggregate.aggregate_expressions()),
                       .column = expr(aggregate.pivot().col()),
                       .keys = exprs(aggregate.grouping_expressions())};
  std::vector<Value> values = values_of(aggregate.pivot().values(), statement_.settings());
  if (values.empty()) values = FrameRewrites(statement_, node.input).distinct_values(node.column);
  for (const Value& value : values) node.values.push_back(make_literal(value));
  return make_plan(std::move(node));
}

PlanPtr Translator::unpivot(const proto::Unpivot& unpivot) {
  UnresolvedUnpivot node{plan(unpivot.input()),
                         unpivot.variable_column_name(),
                         {unpivot.value_column_name()},
                         exprs(unpivot.ids())};
  if (unpivot.has_values()) {
    auto& rows = node.rows.emplace();
    for (const ExprPtr& value : exprs(unpivot.values().values())) rows.push_back({{value}});
  }
  return make_plan(std::move(node));
}

PlanPtr Translator::repartition(const proto::RepartitionByExpression& repartition) {
  UnresolvedRepartition node{plan(repartition.input()), Partitioning::kRoundRobin};
  if (repartition.has_num_partitions()) node.count = repartition.num_partitions();
  for (const proto::Expression& key : repartition.partition_exprs()) {
    node.partitioning = key.has_sort_order() ? Partitioning::kRange : Partitioning::kById;
    node.keys_are_ids = key.has_direct_shuffle_partition_id();
    node.keys.push_back(
        key.has_sort_order()
            ? sort_key(key.sort_order())
            : SortKey{expr(node.keys_are_ids ? key.direct_shuffle_partition_id().child() : key)});
  }
  return make_plan(std::move(node));
}

PlanPtr Translator::rewritten(const Relation& relation) {
  const SqlSettings& settings = statement_.settings();
  const auto frame = [&](const auto& message) { return FrameRewrites(statement_, plan(message.input())); };
  if (const auto& fill = relation.fill_na(); relation.has_fill_na()) {
    return frame(fill).fill_nulls(strings_of(fill.cols()), values_of(fill.values(), settings));
  }
  if (const auto& drop = relation.drop_na(); relation.has_drop_na()) {
    return frame(drop).drop_nulls(strings_of(drop.cols()), drop.has_min_non_nulls()
                                                               ? std::optional(drop.min_non_nulls())
                                                               : std::nullopt);
  }
  if (const auto& replace = relation.replace(); relation.has_replace()) {
    std::vector<std::pair<Value, Value>> pairs;
    for (const auto& pair : replace.replacements()) {
      pairs.emplace_back(value_from_proto(pair.old_value(), settings),
                         value_from_proto(pair.new_value(), settings));
    }
    return frame(replace).replace(strings_of(replace.cols()), pairs);
  }
  return frame(relation.to_schema())
      .conform(type_from_proto(relation.to_schema().schema(), settings).fields());
}

PlanPtr Translator::statistics(const Relation& relation) {
  const auto frame = [&](const auto& message) { return FrameRewrites(statement_, plan(message.input())); };
  if (const auto& describe = relation.describe(); relation.has_describe())
    return frame(describe).describe(strings_of(describe.cols()));
  if (const auto& summary = relation.summary(); relation.has_summary())
    return frame(summary).summary(strings_of(summary.statistics()));
  if (const auto& corr = relation.corr(); relation.has_corr()) {
    if (corr.has_method() && corr.method() != "pearson")
      throw unsupported(str_cat("the correlation method ", corr.method()));
    return frame(corr).correlation(corr.col1(), corr.col2());
  }
  if (const auto& cov = relation.cov(); relation.has_cov())
    return frame(cov).covariance(cov.col1(), cov.col2());
  if (const auto& table = relation.crosstab(); relation.has_crosstab())
    return frame(table).crosstab(table.col1(), table.col2());
  if (const auto& items = relation.freq_items(); relation.has_freq_items())
    return frame(items).frequent_items(strings_of(items.cols()),
                                       items.has_support() ? items.support() : 0.01);
  if (const auto& sample = relation.sample_by(); relation.has_sample_by()) {
    std::vector<std::pair<Value, double>> fractions;
    for (const auto& share : sample.fractions())
      fractions.emplace_back(value_from_proto(share.stratum(), statement_.settings()), share.fraction());
    return frame(sample).sample_by(expr(sample.col()), fractions,
                                   sample.has_seed() ? sample.seed() : statement_.settings().now_micros);
  }
  const auto& wanted = relation.approx_quantile();
  return frame(wanted).quantiles(strings_of(wanted.cols()),
                                 {wanted.probabilities().begin(), wanted.probabilities().end()},
                                 wanted.relative_error());
}
}  // namespace skiff
