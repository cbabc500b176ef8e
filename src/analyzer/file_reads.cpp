#include "analyzer/file_reads.h"

#include <algorithm>

#include "analyzer/stored_relations.h"
#include "catalog/cached_plans.h"
#include "plan/rewrite.h"
#include "sources/file_facts.h"
#include "sources/file_source.h"

namespace skiff {
namespace {
/// The name of the column that stands for the call, if it is one of ours.
std::optional<std::string> fact_of_call(const Expr& expr) {
  const auto* call = expr.as<UnresolvedCall>();
  if (!call || !call->arguments.empty()) return std::nullopt;
  const std::string name = ascii_lower(call->name) + "()";
  if (std::ranges::contains(file_fact_columns(false), name, &Field::name)) return name;
  return std::nullopt;
}

bool asks_for_facts(const Expr& expr) {
  const auto* name = expr.as<UnresolvedName>();
  if (!name) return fact_of_call(expr).has_value();
  return std::ranges::any_of(name->parts, [](const std::string& part) {
    return part.starts_with('_') && ascii_lower(part) == "_metadata";
  });
}

ExprPtr without_a_file(const Field& fact) {
  return make_literal(fact.type.is(TypeId::kString) ? Value::of_string("") : Value::of_long(-1));
}

/// A plan that also gives the facts of each scan whose rows reach its output one by one.
struct Carried {
  struct Source {
    Attributes facts;
    ColumnSet columns;  ///< Those that come with them.
  };
  PlanPtr plan;
  std::vector<Source> sources{};
};

Carried carry_facts(const PlanPtr& plan);

Carried scan_with_facts(const PlanPtr& plan, Scan scan) {
  scan.table = with_file_facts(scan.table);
  if (!scan.table) return {plan};
  const Schema& schema = scan.table->schema();
  Carried::Source source{{}, ids_of(scan.columns)};
  for (size_t ordinal = schema.size() - file_fact_columns(false).size(); ordinal < schema.size(); ++ordinal) {
    const auto place = static_cast<size_t>(std::ranges::find(scan.ordinals, ordinal) - scan.ordinals.begin());
    if (place == scan.ordinals.size()) {
      scan.ordinals.push_back(ordinal);
      scan.columns.push_back({new_column_id(), schema[ordinal].name, schema[ordinal].type, false});
    }
    source.facts.push_back(scan.columns[place]);
  }
  return {make_plan(std::move(scan), plan->origin), {std::move(source)}};
}

/// As in Spark, a union passes on the calls' values but no `_metadata`.
Carried union_with_facts(const PlanPtr& plan, Union all) {
  Schema facts = file_fact_columns(false);
  facts.erase(facts.begin());
  for (PlanPtr& input : all.inputs) {
    const Carried carried = carry_facts(input);
    NamedExprs columns = pass_columns(input->output);
    for (size_t i = 0; i < facts.size(); ++i) {
      const ExprPtr value = carried.sources.empty()
                                ? without_a_file(facts[i])
                                : make_column(std::span(carried.sources[0].facts).last(facts.size())[i]);
      columns.push_back(name_expr(facts[i].name, value));
    }
    input = make_plan(Project{carried.plan, std::move(columns)});
  }
  Carried::Source source;
  for (const Field& fact : facts) source.facts.push_back({new_column_id(), fact.name, fact.type, false});
  all.columns.append_range(source.facts);
  return {make_plan(std::move(all), plan->origin), {std::move(source)}};
}

Carried carry_facts(const PlanPtr& plan) {
  if (const auto* scan = plan->as<Scan>()) return scan_with_facts(plan, *scan);
  if (const auto* all = plan->as<Union>()) return union_with_facts(plan, *all);
  if (const auto* cached = plan->as<Cached>()) {
    Carried below = carry_facts(cached->input);
    return below.sources.empty() ? Carried{plan} : below;
  }
  if (plan->is<Aggregate>() || plan->is<Expand>()) return {plan};
  Carried carried;
  carried.plan = map_plans(plan, [&](const PlanPtr& input) {
    const Carried below = carry_facts(input);
    carried.sources.append_range(below.sources);
    return below.plan;
  });
  if (const auto* written = carried.plan->as<Project>()) {
    Project project = *written;
    const ColumnSet given = ids_of(plan->output);
    for (Carried::Source& source : carried.sources) {
      if (carried.sources.size() == 1) source.columns = given;
      for (const NamedExpr& fact : pass_columns(source.facts)) {
        if (!given.contains(fact.column.id)) project.columns.push_back(fact);
      }
    }
    carried.plan = make_plan(std::move(project), plan->origin);
  }
  const ColumnSet reaching = ids_of(carried.plan->output);
  std::erase_if(carried.sources, [&](const auto& source) { return !reaching.contains(source.facts[0].id); });
  return carried.sources.empty() ? Carried{plan} : carried;
}

/// Lets `df.metadataColumn` find the column, in each DataFrame that has one of the columns `beside` it.
void offer_to_frames(const Column& metadata, const ColumnSet& beside, Analysis& analysis) {
  for (auto& [id, frame] : analysis.frames) {
    if (std::ranges::none_of(frame->columns,
                             [&](const Column& column) { return beside.contains(column.attribute().id); }))
      continue;
    Scope scope = *frame;
    std::erase_if(scope.hidden, [&](const Column& column) { return column.name() == metadata.name(); });
    scope.hidden.push_back(metadata);
    frame = std::make_shared<const Scope>(std::move(scope));
  }
}
}  // namespace

PlanPtr with_file_facts_in_reach(const PlanPtr& plan) {
  bool asks = false;
  for_each_expr(*plan, [&](const ExprPtr& expr) {
    asks = asks || any_expr(expr, [](const Expr& part) { return asks_for_facts(part); });
  });
  if (!asks) return plan;
  bool has_input = false;
  const PlanPtr reaching = map_plans(plan, [&](const PlanPtr& input) {
    has_input = true;
    return make_plan(UnresolvedFileFacts{input});
  });
  return map_exprs(reaching, [&](const ExprPtr& root) {
    return transform_up(root, [&](const ExprPtr& expr) {
      const std::optional<std::string> name = has_input ? fact_of_call(*expr) : std::nullopt;
      return name ? make_expr(UnresolvedName{{*name}}) : expr;
    });
  });
}

Relation resolve(const UnresolvedFileFacts& node, Analysis& analysis) {
  Relation input = resolve(node.input, analysis);
  const Schema facts = file_fact_columns(false);
  // A sort or HAVING reaches the facts that the aggregation was given.
  if (input.scope->aggregation &&
      std::ranges::contains(input.scope->below->hidden, facts[1].name, &Column::name))
    return input;
  Carried carried = carry_facts(input.plan);
  Scope scope = *input.scope;
  std::erase_if(scope.hidden, [&](const Column& column) {
    return std::ranges::contains(facts, column.name(), &Field::name);
  });
  for (const Carried::Source& source : carried.sources) {
    const auto beside = std::ranges::find_if(
        scope.columns, [&](const Column& column) { return source.columns.contains(column.attribute().id); });
    for (const Attribute& fact : source.facts) {
      const bool is_call = fact.name != facts[0].name;
      if (is_call && &source != carried.sources.data()) continue;
      // An outer join has made it nullable.
      Column column = new_column(*std::ranges::find(carried.plan->output, fact.id, &Attribute::id));
      if (!is_call && beside != scope.columns.end()) column.qualifier = beside->qualifier;
      if (!is_call) offer_to_frames(column, source.columns, analysis);
      scope.hidden.push_back(std::move(column));
    }
  }
  for (size_t i = 1; i < facts.size() && carried.sources.empty(); ++i) {
    const NamedExpr constant = name_expr(facts[i].name, without_a_file(facts[i]));
    carried.plan = extend(carried.plan, {constant});
    scope.hidden.push_back(new_column(constant.column));
  }
  return make_relation(carried.plan, std::move(scope));
}

Relation resolve(const UnresolvedTableWithOptions& node, Analysis& analysis) {
  std::map<std::string, std::string> options;
  for (size_t i = 0; i < node.keys.size(); ++i) options[node.keys[i]] = node.values[i];
  std::optional<Relation> stored = resolve_in_catalog(node.parts, analysis, options);
  return stored ? std::move(*stored) : resolve(UnresolvedRelation{node.parts}, analysis);
}
}  // namespace skiff
