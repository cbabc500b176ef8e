#include <algorithm>

#include "analyzer/aggregation.h"
#include "analyzer/expression_resolver.h"
#include "analyzer/operators.h"
#include "analyzer/structs.h"
#include "functions/string/regex.h"
#include "plan/calls.h"

// The part of ExpressionResolver that looks up names and stars.
namespace skiff {
namespace {
const Column* with_identity(const Columns& columns, ColumnId identity) {
  const auto found = std::ranges::find(columns, identity, &Column::identity);
  return found == columns.end() ? nullptr : &*found;
}

Item item_of(const Column& column) {
  return {column.reference, column.name(), column, column.attribute().metadata};
}

[[noreturn]] void throw_foreign_column(const std::string& name) {
  throw_analysis("CANNOT_RESOLVE_DATAFRAME_COLUMN",
                 str_cat("The column ", name, " belongs to a DataFrame that does not supply it here."),
                 {{"name", name}});
}

[[noreturn]] void throw_ambiguous_frame(const std::string& name) {
  throw_analysis(
      "AMBIGUOUS_COLUMN_REFERENCE",
      str_cat("The column ", name, " is ambiguous, as its DataFrame is joined to itself. Give each side an ",
              "alias, and use names such as col(\"left.a\")."),
      {{"name", name}});
}

/// Removes the column or nested field that `parts` names.
void exclude(std::vector<Item>& items, std::span<const std::string> parts, const SqlSettings& settings) {
  const auto found =
      std::ranges::find_if(items, [&](const Item& item) { return same_name(item.name, parts[0], settings); });
  if (found == items.end()) {
    throw_analysis("EXCEPT_OVERLAPPING_COLUMNS",
                   str_cat("EXCEPT names ", quote_name(parts), " more than once."));
  }
  if (parts.size() == 1) {
    items.erase(found);
    return;
  }
  std::vector<Item> fields = fields_of(found->expr);
  exclude(fields, parts.subspan(1), settings);
  *found = {make_struct_call(fields, settings), found->name};
}
}  // namespace

NameMatch ExpressionResolver::find_among(const Columns& columns, const NameParts& parts) const {
  // Making an index costs about as much as this many searches, and using it as one of this many columns.
  constexpr size_t kWorthAnIndex = 32;
  if (columns.size() < kWorthAnIndex || ++wide_searches_ < kWorthAnIndex)
    return find_column(columns, parts, settings());
  NameIndex& index = indexes_[&columns];
  while (index.size() < columns.size()) index.add(columns[index.size()].name());
  const std::vector<size_t> places = index.places_of(parts);
  Columns candidates;
  for (const size_t place : places) candidates.push_back(columns[place]);
  const NameMatch match = find_column(candidates, parts, settings());
  return match.column ? NameMatch{&columns[places[match.column - candidates.data()]], match.used} : match;
}

NameMatch ExpressionResolver::find_in(const Scope& scope, const NameParts& parts) const {
  const NameMatch match = find_among(scope.columns, parts);
  if (match.column && match.column == passed_over_) return {};
  return match.column ? match : find_column(scope.hidden, parts, settings());
}

NameMatch ExpressionResolver::find_from(const Scope& scope, const NameParts& parts) const {
  const auto among = [&](const Scope& level) {
    try {
      return find_in(level, parts);
    } catch (const SparkError&) {
      if (reach_ != Reach::kSort) throw;
      return NameMatch{};
    }
  };
  if (const NameMatch match = among(scope); match.column || !scope.below) return match;
  const NameMatch lower = scope.aggregation ? among(*scope.below) : find_from(*scope.below, parts);
  if (lower.column && scope.seals_below) {
    throw_analysis("MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_MISSING_FROM_INPUT",
                   str_cat("The column ", quote_name(parts), " does not outlast the unpivot."));
  }
  return lower;
}

NameMatch ExpressionResolver::find_below(const NameParts& parts) const {
  if (reach_ == Reach::kNone) return find_in(*scope_, parts);
  if (scope_->aggregation && (in_aggregate_ || reach_ == Reach::kHaving)) {
    const auto is_wanted = [&](const Column& column) {
      const auto is_its_name = [&](const std::string& part) {
        return same_name(column.name(), part, settings());
      };
      return std::ranges::any_of(parts, is_its_name) &&
             (in_aggregate_ || scope_->aggregation->is_key(column.reference));
    };
    if (std::ranges::any_of(scope_->below->columns, is_wanted)) {
      if (const NameMatch match = find_in(*scope_->below, parts); match.column) return match;
    }
  }
  return find_from(*scope_, parts);
}

NameMatch ExpressionResolver::find_in_frame(const UnresolvedName& name) const {
  const auto [first, last] = analysis_.frames.equal_range(*name.plan_id);
  const auto among = [&](const Columns& columns) -> NameMatch {
    std::vector<NameMatch> matches;
    for (auto frame = first; frame != last; ++frame) {
      const NameMatch there = find_in(*frame->second, name.parts);
      const Column* here = there.column ? with_identity(columns, there.column->identity) : nullptr;
      if (!here) continue;
      if (std::ranges::contains(inputs_, frame->second.get())) {
        const auto is_input = [&](const auto& other) {
          return std::ranges::contains(inputs_, other.second.get());
        };
        if (std::count_if(first, last, is_input) == 1) return {here, there.used};
      }
      matches.push_back({here, there.used});
    }
    if (matches.size() > 1) throw_ambiguous_frame(quote_name(name.parts));
    return matches.empty() ? NameMatch{} : matches[0];
  };
  std::vector<const Scope*> scopes{scope_.get()};
  while (reach_ != Reach::kNone && scopes.back()->below) {
    scopes.push_back(scopes.back()->below.get());
    if (scopes[scopes.size() - 2]->aggregation) break;
  }
  for (size_t i = analysis_.outer.size(); i-- > 0;) scopes.push_back(analysis_.outer[i].get());
  for (const Scope* scope : scopes) {
    for (const Columns* columns : {&scope->columns, &scope->hidden}) {
      if (const NameMatch match = among(*columns); match.column) return match;
    }
  }
  return {};
}

NameMatch ExpressionResolver::find(const UnresolvedName& name) {
  if (name.plan_id) return find_in_frame(name);
  for (size_t i = parameters_.size(); i-- > 0;) {
    if (same_name(parameters_[i].name(), name.parts[0], settings())) return {&parameters_[i], 1};
  }
  if (const NameMatch match = find_below(name.parts); match.column) return match;
  const auto is_alias = [&](const Column& alias) {
    return same_name(alias.name(), name.parts[0], settings());
  };
  if (const auto alias = std::ranges::find_if(aliases_, is_alias); alias != aliases_.end()) {
    if (std::ranges::count_if(aliases_, is_alias) > 1)
      throw_analysis("AMBIGUOUS_LATERAL_COLUMN_ALIAS",
                     str_cat("More than one alias is named ", quote_name(name.parts), '.'));
    if (in_aggregate_) {
      throw_analysis("UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC",
                     str_cat("An aggregate function cannot use the alias ", quote_name(name.parts), '.'));
    }
    used_alias_ = true;
    return {&*alias, 1};
  }
  for (size_t i = analysis_.outer.size(); i-- > 0;) {
    if (const NameMatch match = find_in(*analysis_.outer[i], name.parts); match.column) return match;
  }
  return {};
}

ExprPtr ExpressionResolver::resolve_name(const ExprPtr& expr) {
  if (ExprPtr call = resolve_bare_function(expr)) return call;
  const UnresolvedName& name = *expr->as<UnresolvedName>();
  const NameMatch match = find(name);
  if (!match.column) {
    if (name.plan_id) throw_foreign_column(quote_name(name.parts));
    if (ExprPtr variable = resolve_variable(expr)) return variable;
    throw_unresolved_column(name.parts, scope_->columns);
  }
  const bool parameter = with_identity(parameters_, match.column->identity) != nullptr;
  std::string& spelling = spellings_.texts[expr.get()] =
      parameter ? "namedlambdavariable()" : name.parts[match.used - 1];
  if (with_identity(aliases_, match.column->identity))
    spelling = str_cat("lateralAliasReference(", spelling, ')');
  const auto holds_match = [&](const ScopePtr& outer) {
    return with_identity(outer->columns, match.column->identity) == match.column;
  };
  if (std::ranges::any_of(analysis_.outer, holds_match)) {
    analysis_.outer_names.push_back(spelling);
    NameParts qualified = match.column->qualified_name();
    qualified.back() = spelling;
    spelling = str_cat("outer(", str_join(qualified, ".", quote_if_needed), ')');
  }
  ExprPtr value = match.column->reference;
  for (const std::string& field : std::span(name.parts).subspan(match.used)) {
    spelling += value->type.is(TypeId::kMap) ? '[' + field + ']' : '.' + field;
    value = make_extract(value, make_literal(Value::of_string(field)), settings(), expr->origin);
  }
  return value;
}

std::vector<Item> ExpressionResolver::expand_target(const UnresolvedStar& star) {
  std::vector<Item> items;
  if (star.plan_id) {
    const auto [first, last] = analysis_.frames.equal_range(*star.plan_id);
    for (auto frame = first; frame != last; ++frame) {
      std::vector<Item> found;
      for (const Column& column : frame->second->columns) {
        const Column* here = with_identity(scope_->columns, column.identity);
        if (!here) here = with_identity(scope_->hidden, column.identity);
        if (here) found.push_back(item_of(*here));
      }
      if (found.size() < frame->second->columns.size()) continue;
      if (!items.empty()) throw_ambiguous_frame("*");
      items = std::move(found);
    }
    if (items.empty()) throw_foreign_column("*");
    return items;
  }
  for (const Column& column : scope_->hidden) {
    if (!star.target.empty() && is_qualified_by(column, star.target, settings()) &&
        !with_identity(scope_->columns, column.identity))
      items.push_back(item_of(column));
  }
  for (const Column& column : scope_->columns) {
    if (is_qualified_by(column, star.target, settings())) items.push_back(item_of(column));
  }
  if (!items.empty() || star.target.empty()) return items;
  if (!find({star.target}).column) {
    for (const Column& column : analysis_.outer.empty() ? Columns() : analysis_.outer.back()->columns) {
      if (is_qualified_by(column, star.target, settings())) items.push_back(item_of(column));
    }
    if (!items.empty()) return items;
    throw_analysis("CANNOT_RESOLVE_STAR_EXPAND",
                   str_cat("There is no table or struct named ", quote_name(star.target), '.'));
  }
  const ExprPtr value = resolve(make_expr(UnresolvedName{star.target}));
  if (!value->type.is(TypeId::kStruct))
    throw_analysis("_LEGACY_ERROR_TEMP_1050",
                   str_cat(quote_name(star.target), " is not a struct, so `.*` does not apply."));
  return fields_of(value);
}

std::vector<Item> ExpressionResolver::expand(const UnresolvedStar& star) {
  std::vector<Item> items = expand_target(star);
  if (!star.pattern.empty()) {
    const Regex regex(str_cat(settings().case_sensitive ? "" : "(?i)", "\\A(?:", star.pattern, ")\\z"),
                      "colRegex");
    std::erase_if(items, [&](const Item& item) { return !Matcher(regex, item.name).next(); });
  }
  if (star.except.empty()) return items;
  Columns columns;
  for (const Item& item : items)
    columns.push_back(item.source.value_or(new_column(new_attribute(item.name, item.expr->type))));
  ExpressionResolver among(analysis_, std::make_shared<const Scope>(Scope{columns}));
  for (const NameParts& parts : star.except) {
    among.resolve(make_expr(UnresolvedName{parts}));
    const NameMatch match = among.find({parts});
    if (parts.size() == match.used && match.used > 1) {
      std::erase_if(items, [&](const Item& item) { return item.expr == match.column->reference; });
    } else {
      exclude(items, std::span(parts).subspan(match.used - 1), settings());
    }
  }
  return items;
}
}  // namespace skiff
