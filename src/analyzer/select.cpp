#include <algorithm>
#include <set>

#include "analyzer/aggregation.h"
#include "analyzer/generators.h"
#include "analyzer/operators.h"
#include "analyzer/pending.h"
#include "analyzer/time_windows.h"
#include "analyzer/windows.h"
#include "sql/grouping_sets.h"

namespace skiff {
namespace {
/// The call, if an item is a generator with or without aliases.
const UnresolvedCall* as_generator(const ExprPtr& item) {
  const auto* call = without_alias(item)->as<UnresolvedCall>();
  return call && is_generator(ascii_lower(call->name)) ? call : nullptr;
}

bool reads_outside_aggregates(const ExprPtr& expr) {
  bool reads = expr->is<ColumnRef>() || (expr->is<Subquery>() && !free_columns(expr).empty());
  if (!expr->is<AggregateCall>() && !expr->is<Lambda>())
    for_each_expr(*expr, [&](const ExprPtr& child) { reads = reads || reads_outside_aggregates(child); });
  return reads;
}

/// Builds one SELECT: aggregation, HAVING, generators, windows and the projection, in that order.
class SelectBuilder {
 public:
  SelectBuilder(Relation input, Analysis& analysis)
      : analysis_(analysis),
        input_(std::move(input)),
        resolver_(analysis, input_.scope),
        plan_(input_.plan) {}

  void add(const ExprPtr& expr) {
    if (const auto* star = expr->as<UnresolvedStar>()) {
      for (Item& item : resolver_.expand(*star)) add_item(std::move(item));
    } else if (const UnresolvedCall* call = as_generator(expr)) {
      add_generator(*call, expr->as<UnresolvedAlias>());
    } else {
      add_item(resolver_.resolve_item(expr));
      outputs_.back().uses_alias = resolver_.take_used_alias();
      outputs_.back().written = without_alias(expr);
      const auto* name = expr->as<UnresolvedName>();
      const bool field = name && name->parts.size() > 1 && !outputs_.back().column;
      if ((expr->is<UnresolvedAlias>() || field) &&
          analysis_.settings.flag("spark.sql.lateralColumnAlias.enableImplicitResolution", true))
        resolver_.add_lateral_alias(outputs_.back().named.column);
    }
  }

  void keep(const Column& column) {
    passed_.insert(column.attribute().id);
    outputs_.push_back({{column.attribute(), column.reference}, column});
  }

  /// Aggregates if the query or its items call for that.
  void group(const UnresolvedSelect& select) {
    const bool aggregates =
        std::ranges::any_of(
            outputs_,
            [](const Output& output) { return !output.column && has_aggregate(output.named.expr); }) ||
        std::ranges::any_of(generators_,
                            [](const Generator& generator) { return has_aggregate(generator.node.list); });
    if (select.grouping.kind == Grouping::Kind::kNone && !aggregates && !select.having) return;
    aggregation_ =
        std::make_shared<Aggregation>(plan_, resolve_keys(select), select.grouping.sets, analysis_.settings);
    for (Generator& generator : generators_) generator.node.list = aggregation_->rewrite(generator.node.list);
    for (Output& output : outputs_) {
      NamedExpr& named = output.named;
      const bool passes = output.passes();
      named.expr = aggregation_->rewrite(named.expr);
      named.column.nullable = named.expr->nullable;
      if (passes && !output.passes()) named.column.id = new_column_id();
      if (output.column) output.column = output.column->moved_to(named.column);
    }
    const ExprPtr having = select.having ? resolve_having(select.having) : nullptr;
    plan_ = aggregation_->plan();
    if (having) plan_ = make_plan(Filter{plan_, having});
  }

  Relation finish() {
    if (aggregation_ && !generators_.empty() && std::ranges::none_of(outputs_, &Output::uses_alias))
      place_windows(0, outputs_.size());  // They see the groups, not the generated rows.
    for (Generator& generator : generators_) {
      Exprs list{generator.node.list};
      plan_ = extract_windows(plan_, list);
      generator.node.list = list[0];
      plan_ = generator.apply(plan_);
    }
    // An item that uses an alias goes in a later projection than the alias.
    size_t begin = 0;
    for (size_t i = 1; i < outputs_.size(); ++i) {
      if (outputs_[i].uses_alias) define(std::exchange(begin, i), i);
    }
    place_windows(begin, outputs_.size());
    Scope scope = make_scope();
    NamedExprs columns;
    columns.reserve(outputs_.size());
    for (Output& output : outputs_) columns.push_back(std::move(output.named));
    for (const Column& column : aggregation_ ? Columns() : input_.scope->hidden) {
      if (!passed_.contains(column.attribute().id)) columns.push_back({column.attribute(), column.reference});
      scope.hidden.push_back(column);
    }
    return make_relation(with_appended_columns(plan_, std::move(columns)), std::move(scope));
  }

  bool has_windows() const { return has_windows_; }

 private:
  struct Output {
    NamedExpr named;
    std::optional<Column> column{};  ///< Set if it is an input column, whose qualifier and identity it keeps.
    bool uses_alias = false;
    ExprPtr written{};  ///< Null for a part of a star or of a generator.

    bool passes() const {
      return named.expr->is<ColumnRef>() && named.expr->as<ColumnRef>()->column.id == named.column.id;
    }
  };

  void add_item(Item item) {
    Output output{name_expr(std::move(item.name), item.expr)};
    output.named.column.metadata = std::move(item.metadata);
    if (item.source) {
      const ColumnId id = item.source->attribute().id;
      const auto is_source = [&](const Column& column) { return column.reference == item.expr; };
      if (std::ranges::any_of(input_.columns(), is_source) && passed_.insert(id).second)
        output.named.column.id = id;
      output.column = item.source->moved_to(output.named.column);
    }
    outputs_.push_back(std::move(output));
  }

  void add_generator(const UnresolvedCall& call, const UnresolvedAlias* alias) {
    generators_.push_back(resolve_generator(ascii_lower(call.name), call.arguments, false, resolver_));
    if (resolver_.take_used_alias())
      generators_.back().node.list = without_aliases(generators_.back().node.list);
    const NamedExprs& columns = generators_.back().columns;
    if (alias && alias->names.size() != columns.size()) {
      throw_analysis("UDTF_ALIAS_NUMBER_MISMATCH",
                     str_cat('`', call.name, "` gives ", columns.size(), " columns, but has ",
                             alias->names.size(), " aliases."));
    }
    for (size_t i = 0; i < columns.size(); ++i) {
      add_item({make_column(columns[i].column), alias ? alias->names[i] : columns[i].column.name});
      if (alias) resolver_.add_lateral_alias(outputs_.back().named.column);
    }
  }

  /// The expression with this SELECT's outputs replaced by their definitions.
  ExprPtr without_aliases(const ExprPtr& expr) const {
    Substitutions definitions;
    for (const Attribute& read : free_columns(expr)) {
      for (const Output& output : outputs_) {
        if (output.named.column.id != read.id || output.passes()) continue;
        if (is_generated(output.named.expr)) throw_unresolved_column({read.name}, input_.columns());
        definitions[read.id] = without_aliases(output.named.expr);
      }
    }
    return substitute(expr, definitions);
  }

  /// After the input's columns, a key may name an item, by its alias or its generated name: the first such.
  ExpressionResolver key_resolver() const {
    ExpressionResolver resolver(analysis_, input_.scope);
    if (!analysis_.settings.flag("spark.sql.groupByAliases", true)) return resolver;
    std::set<std::string> names;
    for (const Output& output : outputs_) {
      const std::string& name = output.named.column.name;
      if (!output.column && names.insert(analysis_.settings.case_sensitive ? name : ascii_lower(name)).second)
        resolver.add_lateral_alias(output.named.column);
    }
    return resolver;
  }

  Exprs resolve_keys(const UnresolvedSelect& select) {
    Exprs keys;
    if (select.grouping.kind == Grouping::Kind::kAll) return inferred_keys();
    ExpressionResolver resolver = key_resolver();
    for (const ExprPtr& key : select.grouping.keys) {
      const auto* literal = key->as<Literal>();
      if (select.ordinals && literal && key->type.is(TypeId::kInt) && !literal->value.is_null()) {
        if (std::ranges::any_of(select.items, [](const ExprPtr& item) { return item->is<UnresolvedStar>(); }))
          throw_analysis("STAR_GROUP_BY_POS", "GROUP BY takes no position where the SELECT has `*`.");
        keys.push_back(key_at(literal->value.as_long()));
        continue;
      }
      // Resolving an item's text again would give its `rand`, lambda or subquery a second identity.
      const auto item = std::ranges::find_if(
          outputs_, [&](const Output& output) { return equal(output.written, without_alias(key)); });
      if (item != outputs_.end()) {
        keys.push_back(without_aliases(item->named.expr));
        continue;
      }
      for (const ExprPtr& resolved : resolver.resolve_all({key})) keys.push_back(without_aliases(resolved));
    }
    return keys;
  }

  Exprs inferred_keys() const {
    if (const NameMatch all = find_column(input_.columns(), {"all"}, analysis_.settings); all.column)
      return {all.column->reference};
    for (const Output& output : outputs_) {
      if (same_name(output.named.column.name, "all", analysis_.settings))
        return {without_aliases(output.named.expr)};
    }
    Exprs keys;
    for (const Output& output : outputs_) {
      if (!is_generated(output.named.expr)) keys.push_back(without_aliases(output.named.expr));
    }
    for (const Generator& generator : generators_)
      std::ranges::copy_if(generator.arguments, std::back_inserter(keys), reads_outside_aggregates);
    if (std::ranges::all_of(keys, has_aggregate) && std::ranges::any_of(keys, reads_outside_aggregates))
      throw_analysis("UNRESOLVED_ALL_IN_GROUP_BY",
                     "GROUP BY ALL finds no item without an aggregate to group by.");
    std::erase_if(keys, has_aggregate);
    return keys;
  }

  bool is_generated(const ExprPtr& expr) const {
    const auto* reference = expr->as<ColumnRef>();
    return reference && std::ranges::any_of(generators_, [&](const Generator& generator) {
             return std::ranges::any_of(generator.columns, [&](const NamedExpr& named) {
               return named.column.id == reference->column.id;
             });
           });
  }

  ExprPtr key_at(int64_t position) const {
    if (position < 1 || position > std::ssize(outputs_)) {
      throw_analysis("GROUP_BY_POS_OUT_OF_RANGE",
                     str_cat("GROUP BY ", position, " is not among the ", outputs_.size(), " items."));
    }
    if (is_generated(outputs_[position - 1].named.expr)) throw unsupported("GROUP BY a generator's output");
    ExprPtr key = without_aliases(make_column(outputs_[position - 1].named.column));
    if (has_aggregate(key))
      throw_analysis("GROUP_BY_POS_AGGREGATE", str_cat("GROUP BY ", position, " is an aggregate."));
    return key;
  }

  /// It goes below the projection, so that an item never fails on a group that HAVING removes.
  ExprPtr resolve_having(const ExprPtr& written) {
    const auto scope = std::make_shared<const Scope>(make_scope());
    const ExprPtr resolved =
        ExpressionResolver(analysis_, scope, ExpressionResolver::Reach::kHaving).resolve(written);
    const ExprPtr condition = without_aliases(aggregation_->rewrite(
        resolved, [&](const Attribute& column) { throw_unresolved_column({column.name}, scope->columns); }));
    if (has_window(condition))
      throw_analysis("WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE", "HAVING cannot hold a window function.");
    return require_boolean(condition, "DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN", analysis_.settings);
  }

  Scope make_scope() const {
    Scope scope{.below = input_.scope, .aggregation = aggregation_};
    scope.columns.reserve(outputs_.size());
    for (const Output& output : outputs_)
      scope.columns.push_back(output.column ? *output.column : new_column(output.named.column));
    return scope;
  }

  void place_windows(size_t begin, size_t end) {
    Exprs exprs;
    for (size_t i = begin; i < end; ++i) {
      if (!outputs_[i].column) exprs.push_back(outputs_[i].named.expr);
    }
    has_windows_ = has_windows_ || std::ranges::any_of(exprs, has_window);
    plan_ = extract_windows(plan_, exprs);
    auto next = exprs.begin();
    for (size_t i = begin; i < end; ++i) {
      if (!outputs_[i].column) outputs_[i].named.expr = *next++;
    }
  }

  /// Computes some outputs now, so that the final projection only passes them on.
  void define(size_t begin, size_t end) {
    place_windows(begin, end);
    NamedExprs columns;
    for (Output& output : std::span(outputs_).subspan(begin, end - begin)) {
      if (output.passes()) continue;
      columns.push_back(output.named);
      output.named.expr = make_column(output.named.column);
    }
    plan_ = extend(plan_, columns);
  }

  Analysis& analysis_;
  Relation input_;
  ExpressionResolver resolver_;
  PlanPtr plan_;
  std::vector<Output> outputs_;
  ColumnSet passed_;
  bool has_windows_ = false;
  std::vector<Generator> generators_;
  std::shared_ptr<Aggregation> aggregation_;
};
}  // namespace

Relation resolve(const UnresolvedSelect& node, Analysis& analysis) {
  return select_from(node.input ? resolve(node.input, analysis) : single_row(), node, analysis);
}

Relation select_from(Relation input, const UnresolvedSelect& written, Analysis& analysis) {
  UnresolvedSelect node = written;
  assign_time_windows(input, node, analysis);
  SelectBuilder builder(std::move(input), analysis);
  for (const ExprPtr& item : node.items) builder.add(item);
  builder.group(node);
  Relation result = builder.finish();
  if (node.qualify) result = qualify(result, node.qualify, builder.has_windows(), analysis);
  return node.distinct ? distinct(result) : result;
}

Relation resolve(const UnresolvedWithColumns& written, Analysis& analysis) {
  Relation input = resolve(written.input, analysis);
  UnresolvedSelect added{nullptr, written.columns};
  assign_time_windows(input, added, analysis);
  const UnresolvedWithColumns node{nullptr, added.items};
  NameIndex index;
  for (const ExprPtr& column : node.columns) index.add(column->as<UnresolvedAlias>()->names[0]);
  SelectBuilder builder(input, analysis);
  std::vector<bool> placed(node.columns.size());
  for (const Column& column : input.columns()) {
    if (const std::vector<size_t> places = index.find(column.name(), analysis.settings); places.empty()) {
      builder.keep(column);
    } else {
      builder.add(node.columns[places[0]]);
      placed[places[0]] = true;
    }
  }
  for (size_t i = 0; i < node.columns.size(); ++i) {
    const std::string& name = node.columns[i]->as<UnresolvedAlias>()->names[0];
    if (index.find(name, analysis.settings).size() > 1)
      throw_analysis("COLUMN_ALREADY_EXISTS", str_cat("The column `", name, "` is given twice."),
                     {{"columnName", '`' + name + '`'}});
    if (!placed[i]) builder.add(node.columns[i]);
  }
  builder.group({});
  return builder.finish();
}
}  // namespace skiff
