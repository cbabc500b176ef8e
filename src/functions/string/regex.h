#pragma once
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace skiff {
/// A Java regular expression, run by PCRE2. Immutable, and safe to share between threads.
class Regex {
 public:
  /// Throws INVALID_PARAMETER_VALUE.PATTERN, naming `function`.
  Regex(std::string_view pattern, std::string_view function);
  const std::string& pattern() const { return pattern_; }
  int group_count() const { return static_cast<int>(group_count_); }
  /// Negative if there is none.
  int group_named(const std::string& name) const;

 private:
  friend class Matcher;
  std::string pattern_;
  std::shared_ptr<void> code_;
  std::shared_ptr<void> ascii_code_;  ///< If set, it is faster on ASCII text, as it decodes nothing.
  uint32_t group_count_ = 0;
  bool is_compiled_ = false;  ///< To machine code.
};

/// Steps through the matches in a text as Java's Matcher does. A thread may use only one at a time.
class Matcher {
 public:
  /// Both must outlive it.
  Matcher(const Regex& regex, std::string_view text);
  bool next();
  size_t begin() const { return offsets_[0]; }
  size_t end() const { return offsets_[1]; }
  /// Empty if the group took no part.
  std::string_view group(size_t index) const;

 private:
  const Regex& regex_;
  std::string_view text_;
  void* code_;
  void* data_;
  size_t from_ = 0;
  const size_t* offsets_ = nullptr;
};
}  // namespace skiff
