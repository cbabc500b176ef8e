#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>

#include "errors/spark_error.h"
#include "fuzz_iterations.h"
#include "sql/lexer.h"
#include "sql/parser.h"

namespace skiff {
namespace {
using Words = std::vector<std::string>;

/// The tokens of each one-line statement in the case files, as written.
std::vector<Words> read_statements() {
  std::vector<Words> statements;
  for (const auto& entry : std::filesystem::recursive_directory_iterator("tests/sql")) {
    if (!entry.is_regular_file()) continue;
    std::ifstream file(entry.path());
    for (std::string line; std::getline(file, line);) {
      if (line.starts_with("--") || !line.ends_with(';') || line.contains("/*")) continue;
      Words& words = statements.emplace_back();
      for (const Token& token : tokenize(line, {}))
        words.push_back(line.substr(token.begin, token.end - token.begin));
    }
  }
  std::ranges::sort(statements);
  return statements;
}

class Mutator {
 public:
  std::string next() {
    Words words = pick(statements_);
    for (size_t changes = 1 + below(3); changes > 0 && !words.empty(); --changes) change(words);
    return str_join(words, below(20) == 0 ? "" : " ", std::identity());
  }
  size_t below(size_t count) { return random_() % count; }

 private:
  template <class Item>
  const Item& pick(const std::vector<Item>& items) {
    return items[below(items.size())];
  }

  void change(Words& words) {
    const auto place = words.begin() + static_cast<ptrdiff_t>(below(words.size()));
    const Words& other = pick(statements_);
    switch (below(6)) {
      case 0:
        words.erase(place);
        break;
      case 1:
        words.erase(place, words.end());
        break;
      case 2:
        *place = pick(other);
        break;
      case 3:
        place->insert(below(place->size() + 1), 1, static_cast<char>(random_()));
        break;
      case 4:
        words.insert(place, pick(odd_));
        break;
      default:
        words.insert_range(place, std::span(other).subspan(below(other.size())));
    }
  }

  const std::vector<Words> statements_ = read_statements();
  const Words odd_{"(",     ")",  "?",           ":p", "|>", "'", "`", "/*+", "${x}", "99999999999999999999",
                   "1e999", "''", "IDENTIFIER('"};
  std::mt19937_64 random_{1};
};

TEST(Parser, GivesAPlanOrAnErrorOfSparksForAnyText) {
  Mutator mutator;
  const SqlSettings usual;
  const SqlSettings strict{.overrides = {{"spark.sql.ansi.enforceReservedKeywords", "true"},
                                         {"spark.sql.ansi.doubleQuotedIdentifiers", "true"}}};
  const int rounds = fuzz_iterations(20'000);
  int parsed = 0;
  for (int round = 0; round < rounds; ++round) {
    const std::string text = mutator.next();
    try {
      parsed += static_cast<int>(parse_statement(text, mutator.below(4) == 0 ? strict : usual) != nullptr);
    } catch (const SparkError& error) {
      ASSERT_NE(error.condition(), "INTERNAL_ERROR") << text;
    } catch (const std::exception& error) {
      FAIL() << error.what() << ": " << text;
    }
  }
  EXPECT_GT(parsed, rounds / 50);
}
}  // namespace
}  // namespace skiff
