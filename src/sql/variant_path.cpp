#include "sql/variant_path.h"

#include "plan/unresolved_builders.h"

namespace skiff {
ExprPtr read_variant_extraction(TokenCursor& in, size_t first, const ExprPtr& value) {
  std::string path = "$";
  std::optional<std::string> key;
  for (bool opens = true; opens || in.at_any({".", "["}); opens = false) {
    const bool bracketed = in.accept("[");
    if (bracketed && in.at(TokenKind::kNumber)) {
      path += str_cat('[', in.integer(), ']');
    } else {
      if (!bracketed && !opens) in.expect(".");
      key = bracketed ? in.string() : in.name();
      const char quote = key->contains('\'') ? '"' : '\'';
      path += bracketed ? str_cat('[', quote, *key, quote, ']') : '.' + *key;
      if (!bracketed) key->erase(0, key->rfind('.') + 1);  // As in Spark, backticks do not hide a dot.
    }
    if (bracketed) in.expect("]");
  }
  const ExprPtr extraction =
      make_expr(UnresolvedCall{"semi_structured_extract", {value, make_literal(Value::of_string(path))}},
                TypeId::kNull, true, in.origin_from(first));
  return key ? named(*key, extraction) : extraction;
}

bool is_variant_extraction(const ExprPtr& expr) {
  const auto* alias = expr->as<UnresolvedAlias>();
  const auto* call = (alias ? alias->child : expr)->as<UnresolvedCall>();
  return call != nullptr && call->name == "semi_structured_extract";
}
}  // namespace skiff
