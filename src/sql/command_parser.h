#pragma once
#include "sql/grammar.h"
#include "sql/routine_commands.h"

namespace skiff {
/// The rules for one statement that is not a query. The word that chose a rule has been read.
class CommandParser {
 public:
  explicit CommandParser(Grammar& grammar) : grammar_(grammar), in_(grammar.in_), first_(in_.position()) {}

  /// Null, with nothing read, if no command is next.
  PlanPtr command();
  /// What follows SET VARIABLE, or in a script SET.
  PlanPtr set_variables();

 private:
  template <class Node>
  PlanPtr plan(Node node) {
    return grammar_.plan(first_, std::move(node));
  }
  Names object_name() { return grammar_.object_name(); }

  // command_parser.cpp
  PlanPtr create();
  PlanPtr drop();
  PlanPtr use();
  PlanPtr cache();
  PlanPtr set();
  std::string setting_key();
  bool at_end() const;
  bool accept_database() { return in_.accept_any({"database", "schema", "namespace"}); }
  /// A statement that is well formed, but has parts that do not go together.
  [[noreturn]] void fail_not_allowed(std::string_view message) const;
  [[noreturn]] void refuse();

  // clause_parser.cpp
  IfExists if_not_exists(bool replace);
  std::string property_key();
  /// `(key = value, ...)`
  Properties properties();
  Names property_keys();
  /// The same, but refuses the keys that Spark keeps for itself.
  Properties table_properties();
  Properties database_properties();
  /// Empty if no PARTITION is next.
  PartitionSpec partition_spec();
  /// An expression as it is written.
  std::string expression_text();
  /// A type and what may follow it. Names in `refused` what a table of files cannot have.
  Field column(std::string name, std::string& refused);
  bool accept_constraint();
  std::string default_collation();
  std::optional<SchemaMode> schema_mode();
  /// Throws DUPLICATE_CLAUSES the second time that it sees the words.
  bool accept_clause(TokenCursor::Words words);

  // create_parser.cpp
  PlanPtr create_database();
  PlanPtr create_table(bool replace);
  void table_clauses(CreateTable& create, std::string& refused);
  void partitioned_by(TableDefinition& table);
  PlanPtr create_view(bool replace, ViewLifetime lifetime);
  PlanPtr view_of_files(CreateView create);
  PlanPtr view_query(std::string& text);

  // insert_parser.cpp
  /// Also if WITH or FROM comes first.
  bool at_insert() const;
  PlanPtr insert();
  InsertTarget insert_target();
  PlanPtr row_operation();

  // alter_parser.cpp
  PlanPtr alter();
  PlanPtr alter_database();
  PlanPtr alter_columns(const Names& name);
  PlanPtr alter_column(const Names& name);
  PlanPtr alter_partitions(const Names& name);
  PlanPtr comment();
  PlanPtr repair();
  PlanPtr analyze();
  PlanPtr refused_operation(Names name, std::string operation);

  // routine_parser.cpp
  PlanPtr create_function(bool replace, bool temporary);
  Schema parameters();
  /// Through RETURN.
  void characteristics(CreateFunction& create);
  PlanPtr show_functions();
  PlanPtr describe_function();

  // variable_parser.cpp
  PlanPtr declare();
  PlanPtr declare_cursor();
  PlanPtr cursor_command();
  PlanPtr execute_immediate();
  std::vector<Names> object_names();
  Exprs using_arguments();

  // show_parser.cpp
  PlanPtr show();
  PlanPtr show_objects(ShowObjects::What what);
  PlanPtr show_columns();
  PlanPtr show_collations();
  PlanPtr describe();

  Grammar& grammar_;
  TokenCursor& in_;
  size_t first_;
  Names clauses_;
};
}  // namespace skiff
