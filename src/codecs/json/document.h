#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace skiff {
/// What is accepted beyond the standard. The defaults are those of Spark's options.
struct JsonSyntax {
  bool single_quotes = true;
  bool non_numeric_numbers = true;  ///< NaN, Infinity, -INF.
  bool comments = false;
  bool unquoted_names = false;
  bool leading_zeros = false;
  bool any_escape = false;
  bool control_characters = false;  ///< Unescaped, in strings.
};

inline constexpr std::string_view kJsonNonNumericNumbers[] = {"NaN",       "Infinity", "+Infinity",
                                                              "-Infinity", "+INF",     "-INF"};

enum class JsonKind : uint8_t { kNull, kBoolean, kInteger, kReal, kString, kArray, kObject };

/// A value. Those inside it follow it in memory, and a `for` loop visits its elements or members.
struct JsonNode {
  struct Iterator {
    const JsonNode* node;
    const JsonNode& operator*() const { return *node; }
    void operator++() { node += node->extent; }
    bool operator==(const Iterator& other) const = default;
  };

  JsonKind kind = JsonKind::kNull;
  uint32_t extent = 1;      ///< The nodes that it takes, itself among them.
  std::string_view name{};  ///< Of an object's member.
  std::string_view text{};  ///< A string without its quotes and escapes; any other value as written.

  bool is(JsonKind other) const { return kind == other; }
  bool is_number() const { return is(JsonKind::kInteger) || is(JsonKind::kReal); }
  Iterator begin() const { return {this + 1}; }
  Iterator end() const { return {this + extent}; }
};

/// Parses one text after another in the same memory. One thread at a time.
class JsonDocument {
 public:
  /// Spark's limits. A text beyond them is malformed.
  static constexpr int kMaxDepth = 1000;
  static constexpr size_t kMaxNumberDigits = 1000;

  explicit JsonDocument(JsonSyntax syntax) : syntax_(syntax) {}

  /// The first value of `text`; as in Spark, what follows it is not read. Null if it is malformed or there is
  /// none. Valid while `text` is, until the next call.
  const JsonNode* parse(std::string_view text);
  /// Whether the last text held only white space and comments.
  bool was_blank() const { return blank_; }

 private:
  char peek() const { return next_ < end_ ? *next_ : '\0'; }
  bool take(char letter);
  bool take(std::string_view word);
  size_t take_digits();
  void skip_space();
  bool skip_comment();
  bool read_value(std::string_view name, int depth);
  bool read_items(char closer, int depth);
  bool read_name(std::string_view& name);
  bool read_bare_scalar(JsonNode& node);
  bool read_number(JsonNode& node);
  bool read_string(std::string_view& text);
  bool read_escaped_rest(char quote, std::string_view& text);
  std::string_view take_plain(char quote);
  bool read_escape();
  int32_t read_code_unit();

  JsonSyntax syntax_;
  const char* next_ = nullptr;
  const char* end_ = nullptr;
  bool blank_ = false;
  std::vector<JsonNode> nodes_;
  std::string unescaped_;  ///< Reserved at the text's size, which it cannot outgrow, so views of it last.
};
}  // namespace skiff
