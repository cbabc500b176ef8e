#pragma once
#include "plan/calls.h"

// Which collation an operation on strings uses. COLLATE outranks a column, and a column a literal.
namespace skiff {
/// Gives the strings in `exprs`, at any depth, the collation that wins. Two COLLATEs that differ throw; two
/// columns that differ make it indeterminate.
void unify_collations(Exprs& exprs);
/// The same for operands that are then compared, which an indeterminate collation forbids.
void unify_compared(Exprs& exprs);
void unify_compared(ExprPtr& left, ExprPtr& right);
/// The expression with all its strings in that collation, and of the rank that it had.
ExprPtr recollate(const ExprPtr& expr, CollationId id);
/// The type with that collation for each string that names none.
Type with_default_collation(const Type& type, CollationId id);

/// Whether a call's argument at `index` shares its collation with the others of which this holds.
bool shares_collation(std::string_view function, size_t index);
bool involves_collations(const CallRequest& request, const SqlSettings& settings);
/// Has `bind` see the string functions' arguments as plain strings, then makes the call heed their collation.
ExprPtr bind_with_collations(CallRequest request, const SqlSettings& settings,
                             ExprPtr (*bind)(CallRequest, const SqlSettings&));
}  // namespace skiff
