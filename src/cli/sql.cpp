#include <fstream>
#include <iostream>
#include <sstream>

#include "cli/commands.h"
#include "cli/progress_bar.h"
#include "errors/spark_error.h"
#include "session/command_runner.h"
#include "session/show.h"
#include "sql/lexer.h"
#include "sql/parser.h"

namespace skiff {
namespace {
std::string read_file(const std::string& path) {
  const std::ifstream file(path);
  if (!file)
    throw SparkError(ErrorKind::kSpark, "FAILED_READ_FILE.NO_HINT", str_cat("Cannot read ", path, "."));
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

std::vector<std::string_view> split_statements(std::string_view script) {
  std::vector<std::string_view> statements;
  int32_t begin = -1;
  for (const Token& token : tokenize(script, {})) {
    const bool ends =
        token.kind == TokenKind::kEnd || (token.kind == TokenKind::kSymbol && token.text == ";");
    if (ends && begin >= 0) statements.push_back(script.substr(begin, token.begin - begin));
    if (ends || begin < 0) begin = ends ? -1 : token.begin;
  }
  return statements;
}

void print_rows(const Batch& batch, const SqlSettings& settings) {
  TextRows rows;
  append_text_rows(rows, batch, settings);
  for (const auto& row : rows) std::cout << str_join(row, "\t", std::identity()) << '\n';
}
}  // namespace

void run_sql(Runtime& runtime, const CommandLine& options) {
  const std::string script = options.sql_file.empty() ? options.sql : read_file(options.sql_file);
  Session session(runtime);
  for (const std::string_view text : split_statements(script)) {
    Statement statement(session);
    ProgressBar bar(statement.record());
    PlanPtr plan = statement.parse(text);
    if (auto result = run_if_command(statement, plan)) plan = scan_local(statement, std::move(*result));
    statement.run(statement.analyze(plan), [&](const Batch& batch) {
      bar.stop();
      print_rows(batch, statement.settings());
    });
    if (!std::cout.flush())
      throw SparkError(ErrorKind::kSpark, "TASK_WRITE_FAILED", "Cannot write the rows.");
  }
}
}  // namespace skiff
