#include "plan/collations.h"

#include <algorithm>

#include "functions/collation/kernels.h"
#include "functions/scalar.h"
#include "plan/expressions.h"
#include "types/collation.h"
#include "types/nested_types.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
enum class Rank : uint8_t { kDefault, kImplicit, kExplicit };

// Each list has a space before and after each name.
bool is_listed_in(std::string_view list, std::string_view name) {
  return list.contains(str_cat(' ', name, ' '));
}

/// They look for one string in another, which Spark does not do where accents are ignored but case is not.
constexpr std::string_view kSearching =
    " contains startswith endswith instr locate position replace translate split_part substring_index "
    "str_to_map"
    " trim ltrim rtrim btrim ";
/// They take only UTF8_BINARY and UTF8_LCASE.
constexpr std::string_view kMatching =
    " like rlike regexp regexp_like split regexp_replace regexp_extract regexp_extract_all regexp_count"
    " regexp_substr regexp_instr ";
/// Other functions that are written for plain strings and unify the collations of their arguments.
constexpr std::string_view kCombining =
    " concat_ws elt lpad rpad overlay mask array_join find_in_set levenshtein to_number try_to_number "
    "regexp_replace ";
/// Their result has the collation of their first argument.
constexpr std::string_view kKeeping =
    " substr substring left right repeat reverse upper ucase lower lcase initcap hex conv sentences "
    "format_string"
    "  printf json_tuple make_valid_utf8 validate_utf8 try_validate_utf8 ";
/// They take strings of any collation as they are.
constexpr std::string_view kUnifyingValues =
    " array concat greatest least array_contains array_except array_append array_intersect array_position"
    " array_remove array_union arrays_overlap lag lead ";
constexpr std::string_view kTakingIndeterminate =
    " collate collation concat concat_ws array map named_struct length len char_length character_length "
    "octet_length"
    " bit_length lpad rpad elt overlay repeat reverse substr substring left right mask levenshtein "
    "array_join ";

bool has_named_collation(const Type& type) {
  return type.collation() != kBinaryCollation ||
         std::ranges::any_of(type.fields(), has_named_collation, &Field::type);
}

bool has_indeterminate(const Type& type) {
  return type.collation() == kIndeterminateCollation ||
         std::ranges::any_of(type.fields(), has_indeterminate, &Field::type);
}

Rank rank_of(const Expr& expr);

Rank highest_rank(const Exprs& exprs) {
  Rank rank = Rank::kDefault;
  for (const ExprPtr& expr : exprs) {
    if (contains_type(expr->type, TypeId::kString)) rank = std::max(rank, rank_of(*expr));
  }
  return rank;
}

Rank rank_of(const Expr& expr) {
  if (expr.is<Literal>()) return Rank::kDefault;
  if (const auto* choice = expr.as<Case>()) return highest_rank(choice->results);
  if (const auto* choice = expr.as<Coalesce>()) return highest_rank(choice->choices);
  if (const auto* field = expr.as<GetField>()) return rank_of(*field->child);
  if (const auto* aggregate = expr.as<AggregateCall>()) return highest_rank(aggregate->arguments);
  const auto* call = expr.as<Call>();
  if (!call) return Rank::kImplicit;
  const ScalarFunction& function = *call->function;
  if (function.name == "collate") return Rank::kExplicit;
  if (function.name == "cast")
    return contains_type(call->arguments[0]->type, TypeId::kString) ? Rank::kImplicit : Rank::kDefault;
  const bool derived = function.name == "recollate" || has_named_collation(expr.type) ||
                       std::ranges::none_of(call->arguments, [](const ExprPtr& child) {
                         const auto* inner = child->as<Call>();
                         return inner && inner->function->name == "recollate";
                       });
  return derived ? highest_rank(call->arguments) : Rank::kDefault;
}

using RankedType = std::pair<Type, Rank>;

CollationId winning_collation(const std::vector<RankedType>& strings) {
  const Rank top = std::ranges::max(strings, {}, &RankedType::second).second;
  std::optional<CollationId> winner;
  for (const auto& [type, rank] : strings) {
    const CollationId id = type.collation();
    if (id == kIndeterminateCollation && top != Rank::kExplicit) return id;
    if (rank != top) continue;
    if (winner && unspelled(*winner) != unspelled(id)) {
      if (top != Rank::kExplicit) return kIndeterminateCollation;
      throw SparkError(ErrorKind::kAnalysis, "COLLATION_MISMATCH.EXPLICIT",
                       str_cat("One operation has two explicit collations, ", collation_name(*winner),
                               " and ", collation_name(id), '.'));
    }
    winner = winner.value_or(id);
  }
  return *winner;
}

/// Settles the collations of types place by place. A string beside arrays meets their elements.
void settle_collations(std::vector<RankedType>& types) {
  const auto found =
      std::ranges::find_if(types, [](const RankedType& entry) { return entry.first.is_nested(); });
  if (found == types.end()) {
    std::vector<RankedType> strings = types;
    std::erase_if(strings, [](const RankedType& entry) { return !entry.first.is(TypeId::kString); });
    if (strings.empty()) return;
    const CollationId id = winning_collation(strings);
    for (RankedType& entry : types) entry.first = with_collation(entry.first, id);
    return;
  }
  const Type model = found->first;
  const auto is_like_model = [&](const Type& type) {
    return type.id() == model.id() && type.fields().size() == model.fields().size();
  };
  for (size_t field = 0; field < model.fields().size(); ++field) {
    std::vector<RankedType> parts;
    for (const auto& [type, rank] : types)
      parts.emplace_back(is_like_model(type)        ? type.fields()[field].type
                         : model.is(TypeId::kArray) ? type
                                                    : Type(),
                         rank);
    settle_collations(parts);
    for (size_t i = 0; i < types.size(); ++i) {
      Type& type = types[i].first;
      if (!is_like_model(type)) {
        if (model.is(TypeId::kArray)) type = parts[i].first;
        continue;
      }
      Schema fields = type.fields();
      fields[field].type = parts[i].first;
      type = with_fields(type, std::move(fields));
    }
  }
}

ExprPtr relabel(const ExprPtr& expr, const Type& type) {
  if (expr->type == type) return expr;
  if (const auto* literal = expr->as<Literal>();
      literal && type.is(TypeId::kString) && !literal->value.is_null())
    return make_literal(Value::of_bytes(type, literal->value.bytes()));
  auto function =
      std::make_shared<ScalarFunction>(*make_cast(expr, type, CastMode::kAnsi, {})->as<Call>()->function);
  function->name = "recollate";
  return make_call(std::move(function), {expr}, expr->origin);
}

[[noreturn]] void throw_indeterminate(std::string_view condition = "INDETERMINATE_COLLATION_IN_EXPRESSION") {
  throw SparkError(ErrorKind::kAnalysis, condition,
                   "The strings come from columns of different collations. Choose one with COLLATE.");
}

/// Unifies the arguments at the places that `chosen` picks.
void unify_arguments(Exprs& arguments, const std::function<bool(size_t)>& chosen) {
  Exprs picked;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (chosen(i)) picked.push_back(arguments[i]);
  }
  unify_collations(picked);
  for (size_t i = arguments.size(); i-- > 0;) {
    if (!chosen(i)) continue;
    arguments[i] = picked.back();
    picked.pop_back();
  }
}

CollationId first_collation(const Type& type) {
  return type.is(TypeId::kArray) ? first_collation(type.element()) : type.collation();
}

/// The collation that a string function works in.
CollationId working_collation(const CallRequest& request, const SqlSettings& settings) {
  for (size_t i = 0; i < request.arguments.size(); ++i) {
    const Type& type = request.arguments[i]->type;
    if ((i == 0 || shares_collation(request.name, i)) && contains_type(type, TypeId::kString))
      return first_collation(type);
  }
  return settings.default_collation;
}

void check_collation_suits(const CallRequest& request, CollationId id) {
  const std::string_view name = request.name;
  const bool only_accents = (id & (kIgnoresAccentsFlag | kIgnoresCaseFlag)) == kIgnoresAccentsFlag;
  if ((is_listed_in(kSearching, name) && only_accents) ||
      (is_listed_in(kMatching, name) && !compares_bytes(id) && id != kLowerCaseCollation))
    throw_mismatch(name, "UNEXPECTED_INPUT_TYPE",
                   str_cat("it does not take strings of the collation ", collation_name(id)));
}

void ignore_case_in_pattern(CallRequest& request, const SqlSettings& settings) {
  Exprs& arguments = request.arguments;
  if (request.name == "like") {
    for (ExprPtr& argument : arguments) argument = make_scalar_call("lower", {argument}, settings);
  } else {
    arguments[1] =
        make_scalar_call("concat", {make_literal(Value::of_string("(?i)")), arguments[1]}, settings);
  }
}

ExprPtr bind_string_function(CallRequest request, const SqlSettings& settings,
                             ExprPtr (*bind)(CallRequest, const SqlSettings&)) {
  const CollationId id = working_collation(request, settings);
  check_collation_suits(request, id);
  for (ExprPtr& argument : request.arguments) argument = recollate(argument, kBinaryCollation);
  SqlSettings plain = settings;
  plain.default_collation = kBinaryCollation;
  if (id == kLowerCaseCollation && is_listed_in(kMatching, request.name) && request.arguments.size() > 1)
    ignore_case_in_pattern(request, plain);
  ExprPtr bound = bind(request, plain);
  const Call& call = *bound->as<Call>();
  auto function = std::make_shared<ScalarFunction>(*call.function);
  if (Kernel kernel =
          compares_bytes(id) ? Kernel() : collated_kernel(function->name, call.arguments.size(), id)) {
    function->kernel = std::move(kernel);
    function->name += " in " + collation_name(id);
  }
  // The kernel makes plain strings.
  const Type type = with_collation(function->type, id);
  if (type != function->type) {
    function->kernel = [inner = function->kernel, made = function->type,
                        cast = make_cast_kernel(function->type, type, CastMode::kAnsi, plain).kernel](
                           const KernelCall& batch) {
      return run_kernel(
          cast, {flatten(inner({batch.arguments, batch.rows, made, {}, batch.partition, batch.state}))},
          batch.type);
    };
    function->type = type;
  }
  function->variant += collation_name(id);
  return make_call(std::move(function), call.arguments, bound->origin);
}
}  // namespace

void unify_collations(Exprs& exprs) {
  if (std::ranges::none_of(exprs, [](const ExprPtr& expr) { return has_named_collation(expr->type); }))
    return;
  std::vector<RankedType> types;
  for (const ExprPtr& expr : exprs) types.emplace_back(expr->type, rank_of(*expr));
  settle_collations(types);
  for (size_t i = 0; i < exprs.size(); ++i) exprs[i] = relabel(exprs[i], types[i].first);
}

void unify_compared(Exprs& exprs) {
  const Exprs given = exprs;
  unify_collations(exprs);
  for (size_t i = 0; i < exprs.size(); ++i) {
    if (has_indeterminate(exprs[i]->type)) throw_indeterminate();
    if (given[i]->type.same_shape(exprs[i]->type)) exprs[i] = given[i];
  }
}

void unify_compared(ExprPtr& left, ExprPtr& right) {
  Exprs both{left, right};
  unify_compared(both);
  left = both[0];
  right = both[1];
}

ExprPtr recollate(const ExprPtr& expr, CollationId id) {
  return relabel(expr, with_collation(expr->type, id));
}

Type with_default_collation(const Type& type, CollationId id) {
  if (id == kBinaryCollation) return type;
  if (!type.is_nested()) return type.collation() == kBinaryCollation ? with_collation(type, id) : type;
  Schema fields = type.fields();
  for (Field& field : fields) field.type = with_default_collation(field.type, id);
  return with_fields(type, std::move(fields));
}

bool shares_collation(std::string_view function, size_t index) {
  if (function == "elt") return index > 0;
  if (is_listed_in(" lpad rpad lag lead ", function)) return index != 1;
  if (is_listed_in(" locate position split_part substring_index overlay levenshtein ", function))
    return index < 2;
  return is_listed_in(kSearching, function) || is_listed_in(kCombining, function) ||
         is_listed_in(kUnifyingValues, function);
}

bool involves_collations(const CallRequest& request, const SqlSettings& settings) {
  return !std::ranges::contains(request.arguments, nullptr) &&
         (settings.default_collation != kBinaryCollation ||
          std::ranges::any_of(request.arguments,
                              [](const ExprPtr& argument) { return has_named_collation(argument->type); }));
}

ExprPtr bind_with_collations(CallRequest request, const SqlSettings& settings,
                             ExprPtr (*bind)(CallRequest, const SqlSettings&)) {
  const std::string_view name = request.name;
  Exprs& arguments = request.arguments;
  if (arguments.empty()) return recollate(bind(std::move(request), settings), settings.default_collation);
  if (name == "map") {
    for (const size_t side : {0, 1})
      unify_arguments(arguments, [&](size_t index) { return index % 2 == side; });
  } else if (name == "[]" && arguments[0]->type.is(TypeId::kMap) && arguments[1]->type.is(TypeId::kString)) {
    arguments[1] = recollate(arguments[1], arguments[0]->type.fields()[0].type.collation());
  } else {
    unify_arguments(arguments, [&](size_t index) { return shares_collation(name, index); });
  }
  const auto any_argument = [&](bool (*test)(const Type&)) {
    return std::ranges::any_of(arguments, [&](const ExprPtr& argument) { return test(argument->type); });
  };
  if (any_argument(has_indeterminate) && !is_listed_in(kTakingIndeterminate, name))
    is_listed_in(" str_to_map min max ", name) ? throw_indeterminate("INDETERMINATE_COLLATION")
                                               : throw_indeterminate();
  if (name == "collect_set" && any_argument(contains_collated))
    throw_mismatch(name, "UNSUPPORTED_INPUT_TYPE", "it does not take collated strings");

  const bool of_arrays = is_listed_in(" concat reverse ", name) &&
                         any_argument([](const Type& type) { return type.is_nested(); });
  if (!of_arrays && (name == "concat" || is_listed_in(kSearching, name) || is_listed_in(kMatching, name) ||
                     is_listed_in(kCombining, name) || is_listed_in(kKeeping, name)))
    return bind_string_function(std::move(request), settings, bind);

  const Exprs given = arguments;
  ExprPtr bound = bind(request, settings);
  const auto* call = bound->as<Call>();
  if (!call || name == "collate") return bound;
  // Where the function wanted plain strings, those that it gives are of the default collation and rank.
  Exprs plain = call->arguments;
  for (size_t i = 0; i < std::min(given.size(), plain.size()); ++i) {
    if (plain[i]->type == with_collation(given[i]->type, kBinaryCollation))
      plain[i] = relabel(given[i], plain[i]->type);
  }
  const ExprPtr ranked = make_call(call->function, std::move(plain), bound->origin);
  const bool made_here = ranked->type == TypeId::kString && !is_listed_in(kUnifyingValues, name) &&
                         !is_listed_in(" [] element_at try_element_at get array_min array_max ", name);
  return made_here ? recollate(ranked, settings.default_collation) : ranked;
}
}  // namespace skiff
