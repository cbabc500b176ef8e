#pragma once
#include "sql/grammar.h"
#include "sql/script.h"

namespace skiff {
/// Reads a script, and checks its labels and the order of its declarations.
class ScriptParser {
 public:
  explicit ScriptParser(Grammar& grammar) : grammar_(grammar), in_(grammar.in_) {}

  /// BEGIN is next.
  PlanPtr script();

 private:
  struct Label {
    std::string name;
    bool of_loop;
  };

  ScriptStep step();
  /// Up to the word that ends them. `block` takes the handlers; without one, nothing may be declared.
  ScriptSteps steps(ScriptStep* block = nullptr);
  ScriptStep labelled();
  void block(ScriptStep& step);
  void loop(ScriptStep& step);
  ScriptStep branches();
  ScriptStep jump();
  void declare_condition(size_t enclosing);
  ScriptHandler handler(const std::vector<ScriptHandler>& earlier);
  std::string sql_state();
  std::string new_label(std::string name, bool of_loop);
  /// Keeps what `read` reads. `prefix` makes a statement of its text.
  ScriptPiece piece(std::string_view prefix, FunctionRef<PlanPtr()> read);
  ScriptPiece expression();
  [[noreturn]] void fail(std::string_view condition, std::string_view message) const;

  Grammar& grammar_;
  TokenCursor& in_;
  std::vector<Label> labels_;
  Names conditions_;
  int unnamed_ = 0;
};
}  // namespace skiff
