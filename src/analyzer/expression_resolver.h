#pragma once
#include "analyzer/analysis.h"
#include "analyzer/column_names.h"
#include "analyzer/name_index.h"

namespace skiff {
struct PythonCall;

/// One output of a SELECT, or one argument that a star stands for.
struct Item {
  ExprPtr expr;
  std::string name;
  std::optional<Column> source{};  ///< Set if the item is just a column.
  std::string metadata{};
};

/// Resolves expressions over one scope. The results may hold aggregate calls and the nodes of pending.h, for
/// the caller to extract or refuse.
class ExpressionResolver {
 public:
  /// How far a name is sought below the scope.
  enum class Reach : uint8_t {
    kNone,
    kBelow,   ///< Through projections and an aggregation.
    kHaving,  ///< The same, but a grouping column comes before an alias.
    kSort,    ///< As kBelow, and also past a name that several outputs share.
  };

  ExpressionResolver(Analysis& analysis, ScopePtr scope, Reach reach = Reach::kNone)
      : analysis_(analysis), scope_(std::move(scope)), reach_(reach), inputs_{scope_.get()} {}

  const SqlSettings& settings() const { return analysis_.settings; }
  /// The operator's direct inputs, if they are not the scope itself: a DataFrame among them wins a tie.
  void set_inputs(std::vector<const Scope*> inputs) { inputs_ = std::move(inputs); }
  /// Lets later expressions use `alias` if no column has its name.
  void add_lateral_alias(const Attribute& alias) { aliases_.push_back(new_column(alias)); }
  /// Whether a lateral alias was used since the last call.
  bool take_used_alias() { return std::exchange(used_alias_, false); }

  ExprPtr resolve(const ExprPtr& expr);
  Exprs resolve_all(const Exprs& exprs);
  /// With Spark's name for it.
  Item resolve_item(const ExprPtr& expr);
  std::vector<Item> expand(const UnresolvedStar& star);
  /// The value of an expression that must be constant, or else empty.
  std::optional<Value> resolve_constant(const ExprPtr& expr);
  /// The column that a name starts with, if there is one.
  NameMatch find(const UnresolvedName& name);
  /// The function before OVER, which unlike `resolve` may give a WindowCall.
  ExprPtr resolve_windowed(const UnresolvedCall& call, const OriginPtr& origin);

 private:
  ExprPtr resolve_call(const UnresolvedCall& call, const OriginPtr& origin);
  /// A call of a built-in function without its named arguments; null if it has none.
  ExprPtr by_position(const UnresolvedCall& call, const OriginPtr& origin);
  /// A field or element. If the nearest column of the name has no such part, one further below may.
  ExprPtr resolve_part(const ExprPtr& expr);
  // python_calls.cpp
  /// An unresolved PythonCall, if the expression is one or calls a registered Python function; else null.
  ExprPtr as_python_call(const ExprPtr& expr);
  ExprPtr resolve_python(const ExprPtr& written, const PythonCall& call, const WindowSpec* window);

  ExprPtr resolve_node(const ExprPtr& expr);
  ExprPtr resolve_name(const ExprPtr& expr);
  // These give null for a name or a call that is not of their kind.
  ExprPtr resolve_bare_function(const ExprPtr& expr);
  ExprPtr resolve_variable(const ExprPtr& expr);
  ExprPtr resolve_routine_call(const ExprPtr& expr);
  /// The same value, but not taken for a literal or a column.
  static ExprPtr as_computed(const ExprPtr& value);
  /// As `find_column`, and quicker in a wide scope that is searched again and again.
  NameMatch find_among(const Columns& columns, const NameParts& parts) const;
  NameMatch find_in(const Scope& scope, const NameParts& parts) const;
  /// In `scope` and the scopes below it.
  NameMatch find_from(const Scope& scope, const NameParts& parts) const;
  NameMatch find_below(const NameParts& parts) const;
  NameMatch find_in_frame(const UnresolvedName& name) const;
  std::vector<Item> expand_target(const UnresolvedStar& star);
  ExprPtr resolve_lambda(const UnresolvedLambda& lambda, const std::vector<Field>& parameters);
  ExprPtr resolve_subquery(const UnresolvedSubquery& subquery);
  ExprPtr finish_aggregate(const UnresolvedCall& call, const ExprPtr& bound);
  /// In a subquery of HAVING, an aggregate of only outer columns is the enclosing query's.
  ExprPtr hand_to_enclosing_query(const ExprPtr& aggregate) const;
  /// Stars are expanded, and a lambda's place holds null.
  std::vector<Item> resolve_arguments(const UnresolvedCall& call, std::string_view name);

  Analysis& analysis_;
  ScopePtr scope_;
  Reach reach_;
  std::vector<const Scope*> inputs_;
  Columns parameters_;  ///< Of the enclosing lambdas, innermost last.
  Columns aliases_;
  const Column* passed_over_ = nullptr;
  bool used_alias_ = false;
  bool in_aggregate_ = false;
  const UnresolvedCall* windowed_ = nullptr;  ///< It aggregates a frame, not a group.
  mutable size_t wide_searches_ = 0;
  mutable std::unordered_map<const Columns*, NameIndex> indexes_;
  Spellings spellings_;
  Exprs rewritten_;  ///< Kept, as `spellings_` goes by address.
};
}  // namespace skiff
