#include "analyzer/routines.h"

#include <algorithm>
#include <set>

#include "analyzer/function_descriptions.h"
#include "analyzer/generators.h"
#include "analyzer/named_arguments.h"
#include "analyzer/operators.h"
#include "analyzer/pending.h"
#include "analyzer/pending_argument.h"
#include "catalog/catalog.h"
#include "catalog/search_path.h"
#include "catalog/text_context.h"
#include "eval/fold.h"
#include "functions/scalar.h"
#include "plan/calls.h"
#include "plan/rewrite.h"
#include "plan/unresolved_builders.h"
#include "sql/parser.h"
#include "types/field_metadata.h"

namespace skiff {
namespace {
constexpr size_t kMaxCallDepth = 100;
/// A larger argument is computed once, rather than copied to each use.
constexpr int kMaxCopiedNodes = 32;
constexpr std::string_view kUnregistered[] = {"struct", "range", "sql_keywords"};

Names split_name(const std::string& name) {
  Names parts(1);
  for (const char letter : name) {
    if (letter == '.') {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

bool has_subquery(const ExprPtr& expr) {
  return any_expr(expr, [](const Expr& node) { return node.is<Subquery>(); });
}

bool is_large(const ExprPtr& expr) {
  int nodes = 0;
  return any_expr(expr, [&](const Expr&) { return ++nodes > kMaxCopiedNodes; });
}

[[noreturn]] void throw_bad_routine(std::string_view reason, const RoutineDefinition& routine,
                                    std::string_view fault) {
  throw_analysis(str_cat("USER_DEFINED_FUNCTIONS.", reason),
                 str_cat("The function `", routine.name, "` ", fault, '.'));
}

/// A function's body, resolved over a placeholder for each parameter whose argument is not constant.
class Body {
 public:
  /// `arguments` are resolved; those that are missing take their defaults. A null one is unknown.
  Body(const RoutineDefinition& routine, const Exprs& arguments, const Analysis& caller)
      : routine_(routine),
        settings_(settings_within(routine.context, routine.collation, caller.settings)),
        parameters_{.label = routine.name, .of_table_function = routine.gives_table},
        analysis_{
            .catalog = caller.catalog, .settings = settings_, .views = caller.views, .names = caller.names} {
    const std::string key = "function " + routine_name(routine);
    if (std::ranges::contains(caller.views, key) || caller.views.size() >= kMaxCallDepth)
      throw_analysis("CYCLIC_FUNCTION_REFERENCE",
                     str_cat("The function `", routine.name, "` would call itself."));
    analysis_.views.push_back(key);
    analysis_.names.locals = nullptr;
    for (size_t i = 0; i < routine.parameters.size(); ++i) {
      const Field& parameter = routine.parameters[i];
      ExprPtr value = i < arguments.size() ? arguments[i] : default_of(parameter);
      if (value) value = coerce(value, parameter.type, caller.settings);
      if (!value || has_pending(value) || !is_foldable(value)) {
        bound_.push_back({new_attribute(parameter.name, parameter.type, !value || value->nullable), value});
        value = make_column(bound_.back().column);
      }
      parameters_.variables.push_back({.name = parameter.name, .argument = value});
    }
    analysis_.names.locals = &parameters_;
  }

  NameRules& names() { return analysis_.names; }

  ExprPtr default_of(const Field& parameter) {
    const ExprPtr parsed =
        parse_expression(metadata_text(parameter.metadata, kDefaultKey).value(), settings_);
    if (any_expr(parsed, [](const Expr& node) { return node.is<UnresolvedSubquery>(); }))
      throw_bad_routine("NOT_A_VALID_DEFAULT_EXPRESSION", routine_, "has a subquery in a default");
    LocalNames* const locals = std::exchange(analysis_.names.locals, nullptr);
    const ExprPtr value = coerce(resolve_scalar(parsed), parameter.type, settings_);
    analysis_.names.locals = locals;
    return value;
  }

  /// Still over the placeholders.
  ExprPtr value() {
    ExprPtr result =
        routine_.is_query ? value_of_query() : resolve_scalar(parse_expression(routine_.text, settings_));
    if (has_pending(result)) {
      if (any_expr(result, [](const Expr& node) { return node.is<PendingGrouping>(); }))
        throw_analysis("UNSUPPORTED_GROUPING_EXPRESSION", "`grouping` needs GROUPING SETS, ROLLUP or CUBE.");
      throw_bad_routine("CANNOT_CONTAIN_COMPLEX_FUNCTIONS", routine_,
                        "has an aggregate or a window outside a query");
    }
    return routine_.results.empty() ? result : coerce(result, routine_.results[0].type, settings_);
  }

  PlanPtr rows() {
    if (!routine_.is_query)
      throw_bad_routine("SQL_TABLE_UDF_BODY_MUST_BE_A_QUERY", routine_, "must return a query");
    const PlanPtr query = resolve(parse_statement(routine_.text, settings_), analysis_).trimmed();
    if (routine_.results.empty()) return query;
    if (query->output.size() != routine_.results.size())
      throw_bad_routine("RETURN_COLUMN_COUNT_MISMATCH", routine_,
                        "does not give as many columns as it declares");
    NamedExprs columns;
    for (const Field& result : routine_.results)
      columns.push_back(
          name_expr(result.name, coerce(make_column(query->output[columns.size()]), result.type, settings_)));
    return make_plan(Project{query, std::move(columns)});
  }

  /// Puts the arguments in the place of the placeholders.
  ExprPtr applied(ExprPtr body) const {
    const bool holds_subquery = has_subquery(body);
    Substitutions copied;
    for (const auto& [placeholder, argument] : bound_) {
      const bool varies = !is_deterministic(argument);
      if (holds_subquery && (varies || has_window(argument)))
        throw unsupported("a window or random argument of a SQL function that holds a subquery");
      if (holds_subquery && has_aggregate(argument)) {
        body = make_expr(PendingArgument{placeholder, argument, body}, body->type, body->nullable);
      } else if (holds_subquery || (!varies && !is_large(argument))) {
        copied[placeholder.id] = argument;
      } else {
        body = with_value(placeholder, argument, body);
      }
    }
    return substitute(body, copied);
  }

  PlanPtr applied(const PlanPtr& body) const {
    const auto can_copy = [](const NamedExpr& bound) {
      return is_deterministic(bound.expr) && !has_subquery(bound.expr);
    };
    if (!std::ranges::all_of(bound_, can_copy)) {
      const PlanPtr arguments = make_plan(Project{single_row().plan, bound_});
      return make_plan(Project{make_plan(Join{arguments, body, JoinKind::kInner, nullptr, true}),
                               pass_columns(body->output)});
    }
    Substitutions copied;
    for (const auto& [placeholder, argument] : bound_) copied[placeholder.id] = argument;
    return substitute(body, copied);
  }

 private:
  ExprPtr resolve_scalar(const ExprPtr& parsed) {
    return ExpressionResolver(analysis_, std::make_shared<const Scope>()).resolve(parsed);
  }

  /// `SELECT x + 1` needs no subquery.
  ExprPtr value_of_query() {
    const PlanPtr query = parse_statement(routine_.text, settings_);
    const ExprPtr subquery = resolve_scalar(make_expr(UnresolvedSubquery{SubqueryKind::kScalar, query}));
    const auto* select = query->as<UnresolvedSelect>();
    if (!select || select->input || select->having || select->grouping.kind != Grouping::Kind::kNone)
      return subquery;
    const auto* project = subquery->as<Subquery>()->plan->as<Project>();
    Substitutions columns;
    std::vector<const Project*> levels;
    for (; project; project = project->input->as<Project>()) levels.push_back(project);
    if (levels.empty() || !levels.back()->input->is<Scan>()) return subquery;
    for (; !levels.empty(); levels.pop_back()) {
      for (const NamedExpr& column : levels.back()->columns)
        columns[column.column.id] = substitute(column.expr, columns);
    }
    return columns.at(subquery->as<Subquery>()->plan->output[0].id);
  }

  /// `transform(array(argument), placeholder -> body)[0]`
  ExprPtr with_value(const Attribute& placeholder, const ExprPtr& argument, const ExprPtr& body) const {
    const auto lambda = [&](size_t, const std::vector<Field>& parameters) {
      Attributes attributes{placeholder};
      if (parameters.size() > 1) attributes.push_back(new_attribute("", parameters[1].type, false));
      return make_expr(Lambda{std::move(attributes), body}, body->type, body->nullable);
    };
    const ExprPtr results =
        make_function_call({.name = "transform",
                            .arguments = {make_scalar_call("array", {argument}, settings_), nullptr},
                            .resolve_lambda = lambda},
                           settings_);
    return make_scalar_call("get", {results, make_literal(Value::of_int(0))}, settings_);
  }

  const RoutineDefinition& routine_;
  SqlSettings settings_;
  LocalNames parameters_;
  Analysis analysis_;
  NamedExprs bound_;
};

/// By position, and still unresolved. Defaults that come last may be left out.
Exprs arranged(const RoutineDefinition& routine, const Exprs& arguments, const SqlSettings& settings) {
  std::vector<ParameterSlot> slots;
  size_t required = 0;
  for (const Field& parameter : routine.parameters) {
    const auto text = metadata_text(parameter.metadata, kDefaultKey);
    slots.push_back({parameter.name,
                     text && has_named_arguments(arguments) ? parse_expression(*text, settings) : nullptr});
    required += static_cast<size_t>(!text);
  }
  const Exprs ordered =
      has_named_arguments(arguments) ? arrange_arguments(routine.name, arguments, slots) : arguments;
  if (ordered.size() < required || ordered.size() > slots.size())
    throw_argument_count(routine_name(routine), str_cat(slots.size()), ordered.size());
  return ordered;
}

void enter(Body& body, const RoutineDefinition& routine) {
  if (routine.reads_data && body.names().reads_data) *body.names().reads_data = true;
  body.names().temporaries = routine.database.empty() ? Temporaries::kVisible : Temporaries::kHidden;
}
}  // namespace

bool is_builtin_function(const std::string& name) {
  return FunctionRegistry::builtin().find(name) || is_lowered(name) || is_generator(name) ||
         std::ranges::contains(kUnregistered, name);
}

Names builtin_function_names() {
  std::set<std::string> names(std::begin(kUnregistered), std::end(kUnregistered));
  for (const auto& [name, entry] : FunctionRegistry::builtin().entries()) names.emplace(name);
  names.insert_range(lowered_names());
  names.insert_range(generator_names());
  names.insert({"case", "cast", "||"});
  std::erase_if(names, [](const std::string& name) { return describe_builtin(name).empty(); });
  return {names.begin(), names.end()};
}

Names without_builtin_qualifier(Names parts) {
  Names qualifier(parts.begin(), parts.end() - 1);
  if (qualifier.size() == 1) qualifier.insert(qualifier.begin(), "system");
  return is_builtin_entry(qualifier) && is_builtin_function(ascii_lower(parts.back())) ? Names{parts.back()}
                                                                                       : parts;
}

std::optional<RoutineDefinition> find_routine(const Names& parts, const Catalog& catalog,
                                              const SqlSettings& settings, Temporaries temporaries) {
  const auto temporary = [&] {
    auto found =
        temporaries == Temporaries::kHidden ? std::nullopt : catalog.temp_routines().find(parts.back());
    if (found && temporaries == Temporaries::kRefused) throw temporary_refused(parts);
    return found;
  };
  const std::string name = ascii_lower(parts.back());
  if (parts.size() == 1) {
    for (const Names& entry : search_path(settings)) {
      if (is_builtin_entry(entry) && is_builtin_function(name)) break;
      if (auto found = is_session_entry(entry) ? temporary() : std::nullopt) return found;
      if (!is_stored_entry(entry)) continue;
      if (auto found = catalog.store().find<RoutineDefinition>(ascii_lower(entry[1]), name)) return found;
    }
    return std::nullopt;
  }
  const bool in_system = parts.size() == 3 && ascii_lower(parts[0]) == "system";
  auto stored = in_system
                    ? std::nullopt
                    : catalog.store().find<RoutineDefinition>(stored_name(parts, settings).database, name);
  if (stored && settings.flag("spark.sql.legacy.persistentCatalogFirst")) return stored;
  if (without_builtin_qualifier(parts).size() == 1) return std::nullopt;
  auto found = is_session_qualified(parts) ? temporary() : std::nullopt;
  return found ? found : stored;
}

std::string routine_name(const RoutineDefinition& routine) {
  return routine.database.empty()
             ? routine.name
             : str_join(Names{kCatalogName, routine.database, routine.name}, ".", quote_if_needed);
}

void check_routine(RoutineDefinition& routine, const Catalog& catalog, const SqlSettings& settings) {
  const NameRules names{
      .temporaries = routine.database.empty() ? Temporaries::kVisible : Temporaries::kRefused,
      .reads_data = &routine.reads_data};
  Body body(routine, Exprs(routine.parameters.size()),
            {.catalog = catalog, .settings = settings, .names = names});
  bool any_default = false;
  for (const Field& parameter : routine.parameters) {
    const bool has_default = metadata_text(parameter.metadata, kDefaultKey).has_value();
    if (any_default && !has_default)
      throw_bad_routine("NOT_A_VALID_DEFAULT_PARAMETER_POSITION", routine,
                        "has a required parameter after an optional one");
    if (has_default) body.default_of(parameter);
    any_default = has_default;
  }
  if (routine.gives_table) {
    const Schema found = schema_of(*body.rows());
    if (routine.results.empty()) routine.results = Type::structure(found).as_nullable().fields();
    return;
  }
  const ExprPtr value = body.value();
  routine.deterministic = is_deterministic(value);
  if (routine.results.empty()) routine.results = {{"result", value->type}};
}

std::optional<Relation> resolve_table_routine(const UnresolvedTableFunction& call, Analysis& analysis) {
  const Names parts = split_name(call.name);
  const auto routine = find_routine(parts, analysis.catalog, analysis.settings, analysis.names.temporaries);
  if (!routine) {
    if (parts.size() == 1 || without_builtin_qualifier(parts).size() > 1) return std::nullopt;
    return resolve(UnresolvedTableFunction{parts.back(), call.arguments}, analysis);
  }
  if (!routine->gives_table)
    throw_analysis("NOT_A_TABLE_FUNCTION",
                   str_cat("The function `", routine->name, "` gives a value, not a table."));
  const Exprs arguments = ExpressionResolver(analysis, std::make_shared<const Scope>())
                              .resolve_all(arranged(*routine, call.arguments, analysis.settings));
  for (const ExprPtr& argument : arguments) refuse_pending(argument, "A table function");
  Body body(*routine, arguments, analysis);
  enter(body, *routine);
  return rename(make_relation(body.applied(body.rows())), {nullptr, routine->name});
}

ExprPtr ExpressionResolver::resolve_routine_call(const ExprPtr& expr) {
  UnresolvedCall call = *expr->as<UnresolvedCall>();
  const Names parts = split_name(call.name);
  const auto routine = find_routine(parts, analysis_.catalog, settings(), analysis_.names.temporaries);
  if (!routine) {
    if (parts.size() == 1 || without_builtin_qualifier(parts).size() > 1) return nullptr;
    call.name = parts.back();
    const ExprPtr plain = make_expr(std::move(call), {}, true, expr->origin);
    ExprPtr resolved = resolve(plain);
    spellings_.texts[expr.get()] = column_name(plain, spellings_, settings());
    return resolved;
  }
  if (routine->gives_table)
    throw_analysis("NOT_A_SCALAR_FUNCTION",
                   str_cat("The function `", routine->name, "` gives a table. Call it in FROM."));
  if (call.distinct || call.filter || call.ignore_nulls.value_or(false) || !call.within_group.empty())
    throw_analysis("INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX",
                   "A SQL function takes only plain arguments.");
  const Exprs written = arranged(*routine, call.arguments, settings());
  Body body(*routine, resolve_all(written), analysis_);
  enter(body, *routine);
  const ExprPtr value = body.applied(body.value());
  const std::string listed = column_name(call_of("f", written), spellings_, settings());
  spellings_.texts[expr.get()] = routine_name(*routine) + listed.substr(1);
  return as_computed(value);
}
}  // namespace skiff
