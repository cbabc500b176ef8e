#include "analyzer/collated_names.h"

#include <algorithm>

#include "errors/str_cat.h"
#include "plan/collations.h"
#include "types/collation.h"

namespace skiff {
namespace {
/// Arguments in the same group share a collation. Negative for one in none.
int collation_group(const std::string& name, size_t index, size_t count) {
  constexpr std::string_view kAll[] = {"=", "==", "!=", "<>", "<", "<=", ">", ">=", "<=>", "in", "coalesce"};
  if (name == "map") return static_cast<int>(index % 2);
  if (name == "if" || name == "when")
    return (name == "if" ? index > 0 : index % 2 == 1 || index + 1 == count) ? 0 : -1;
  return std::ranges::contains(kAll, name) || (name != "btrim" && shares_collation(name, index)) ? 0 : -1;
}

bool is_collate_call(const ExprPtr& expr) {
  const auto* call = expr->as<UnresolvedCall>();
  return call &&
         (ascii_lower(call->name) == "collate" || std::ranges::any_of(call->arguments, is_collate_call));
}
}  // namespace

UnresolvedCall with_collated_literals(UnresolvedCall call, FunctionRef<Type(const ExprPtr&)> type_of) {
  const std::string name = ascii_lower(call.name);
  Exprs& arguments = call.arguments;
  for (const int group : {0, 1}) {
    const auto belongs = [&](size_t index) {
      return collation_group(name, index, arguments.size()) == group;
    };
    CollationId winner = kBinaryCollation;
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i]->is<Literal>()) continue;
      const Type type = type_of(arguments[i]);
      const CollationId id = (type.is(TypeId::kArray) ? type.element() : type).collation();
      if (id != kBinaryCollation && belongs(i) &&
          (winner == kBinaryCollation || is_collate_call(arguments[i])))
        winner = id;
    }
    for (size_t i = 0; winner != kBinaryCollation && i < arguments.size(); ++i) {
      // Spark changes a cast's type in place, and then no longer shows the cast.
      const auto* cast = arguments[i]->as<UnresolvedCast>();
      if (cast && belongs(i) && cast->target.is(TypeId::kString) &&
          unspelled(cast->target.collation()) != unspelled(winner)) {
        arguments[i] = cast->child;
        continue;
      }
      if (arguments[i]->is<Literal>() && belongs(i) && !arguments[i]->nullable)
        arguments[i] = recollate(arguments[i], winner);
    }
  }
  return call;
}
}  // namespace skiff
