#pragma once
#include <unordered_map>

#include "plan/unresolved_expressions.h"
#include "plan/unresolved_plans.h"
#include "sql/parser.h"
#include "sql/token_cursor.h"

namespace skiff {
/// The rules of Spark SQL that contain one another, by recursive descent. No word is reserved, as in Spark:
/// a rule looks ahead to tell a keyword from a name. `first` is the token at which a construct began.
class Grammar {
 public:
  Grammar(std::string_view sql, const SqlSettings& settings, const SqlParameters& parameters);

  PlanPtr whole_statement();
  ExprPtr whole_expression();

 private:
  friend class CommandParser;
  friend class ScriptParser;

  // parser.cpp
  /// Refuses a tree that later passes could not walk.
  void measure(const TreeNode& node);
  template <class Node>
  ExprPtr expr(size_t first, Node node) {
    ExprPtr made = make_expr(std::move(node), {}, true, in_.origin_from(first));
    measure(*made);
    return made;
  }
  template <class Node>
  PlanPtr plan(size_t first, Node node) {
    PlanPtr made = make_plan(std::move(node), in_.origin_from(first));
    measure(*made);
    return made;
  }
  ExprPtr call(size_t first, std::string name, Exprs arguments);
  ExprPtr parameter();
  /// A dotted name, or `IDENTIFIER('text')`.
  std::vector<std::string> object_name();
  bool at_identifier_clause() const;
  std::vector<std::string> identifier_clause();
  /// A name that no hyphen follows.
  std::string checked_name();
  void refuse_hyphen(size_t first) const;
  /// Whether an alias without AS is next, and not the following clause.
  bool at_bare_alias() const;

  // expression_parser.cpp
  ExprPtr named_expression();
  ExprPtr expression();
  Exprs expressions();
  ExprPtr conjunction();
  ExprPtr negation();
  bool accept_not();
  ExprPtr predicate();
  ExprPtr is_predicate(size_t first, const ExprPtr& value);
  ExprPtr in_predicate(size_t first, const ExprPtr& value);
  ExprPtr like_predicate(size_t first, const ExprPtr& value, bool negated);
  ExprPtr binary(int min_precedence = 0);
  ExprPtr unary();
  ExprPtr primary();
  ExprPtr parenthesized();
  ExprPtr case_expression();
  ExprPtr star(size_t first, std::vector<std::string> target);
  ExprPtr name_or_call();

  // call_parser.cpp
  /// Null unless a call with a syntax of its own, such as CAST, is next.
  ExprPtr special_call();
  ExprPtr trim_call();
  /// Whether the word stands directly between the parentheses of the call that is next.
  bool call_holds(std::string_view word) const;
  ExprPtr function_call(size_t first, std::string name);
  ExprPtr argument();
  ExprPtr table_argument();
  Exprs arguments();
  WindowSpec window_spec();
  WindowSpec named_window();
  UnresolvedBound frame_bound();
  SortKey sort_key();
  SortKeys sort_keys();

  // query_parser.cpp
  bool at_query(size_t ahead) const;
  PlanPtr query();
  PlanPtr parenthesized_query();
  PlanPtr with_query();
  /// The common tables, without a body.
  UnresolvedWith with_clause();
  PlanPtr set_operations(bool intersections);
  UnresolvedSetOperation set_operator();
  PlanPtr query_primary();
  PlanPtr select(size_t first, PlanPtr from);
  std::vector<UnresolvedHint> hints();
  Grouping group_by();
  std::vector<std::vector<size_t>> grouping_element(Grouping& grouping);
  std::vector<size_t> grouping_set(Grouping& grouping);
  void skip_window_clause();
  PlanPtr ordering(size_t first, PlanPtr input);
  PlanPtr limited(size_t first, PlanPtr input);

  // pipe_parser.cpp
  bool at_pipe() const;
  PlanPtr pipe_step(size_t first, PlanPtr input);
  PlanPtr pipe_set(size_t first, PlanPtr input);
  PlanPtr pipe_aggregate(size_t first, const PlanPtr& input);
  PlanPtr pipe_organized(size_t first, const PlanPtr& input);

  // relation_parser.cpp
  PlanPtr from_clause();
  PlanPtr joins(size_t first, PlanPtr left);
  /// Null unless a join is next.
  PlanPtr join(size_t first, const PlanPtr& left);
  PlanPtr nearest_join(size_t first, const UnresolvedJoin& join);
  std::optional<JoinKind> join_kind();
  PlanPtr lateral_views(size_t first, PlanPtr input);
  PlanPtr relation_primary();
  PlanPtr values();
  PlanPtr sampled(size_t first, PlanPtr input);
  PlanPtr aliased(size_t first, PlanPtr input);

  // pivot_parser.cpp
  PlanPtr pivots(size_t first, PlanPtr input);
  PlanPtr pivot(size_t first, const PlanPtr& input);
  PlanPtr unpivot(size_t first, const PlanPtr& input);
  /// `a` or `(a, b)`
  Exprs pivot_columns();

  // command_parser.cpp
  PlanPtr statement();

  TokenCursor in_;
  /// Set in a script, whose variables have no values yet: counts the IDENTIFIER clauses that wait for them.
  std::optional<int> deferred_identifiers_;
  const SqlParameters& parameters_;
  std::unordered_map<size_t, size_t> parameter_of_token_;
  std::unordered_map<const TreeNode*, int> heights_;
  bool in_select_item_ = false;
  size_t select_start_ = 0;  ///< Where to look for the WINDOW clause.
};
}  // namespace skiff
