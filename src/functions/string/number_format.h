#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "types/type.h"

namespace skiff {
/// A format of `to_number` and `to_char`, such as "S$999,099.99".
class NumberFormat {
 public:
  /// Throws INVALID_FORMAT.
  explicit NumberFormat(std::string_view format);

  int whole_digits() const { return whole_digits_; }
  int scale() const { return scale_; }
  /// The unscaled value at `scale()`; empty if the text does not fit the format.
  std::optional<Int128> parse(std::string_view text) const;
  /// Requires: `out` is empty.
  void print(std::string& out, Int128 value, int scale) const;

 private:
  /// A run of 0 and 9. One that starts with 0, before the point, is filled to its size.
  struct Run {
    int size;
    bool filled;
  };
  /// `kind` is one of "<SM$9.>", where M is MI, the brackets are PR, and 9 is runs with commas between.
  struct Token {
    char kind;
    std::vector<Run> runs{};
  };

  void check_order() const;
  static bool read_runs(const Token& token, std::string_view& text, Int128& value, int& digits);
  static void print_runs(const Token& token, std::string_view digits, std::string& out);

  std::vector<Token> tokens_;
  int whole_digits_ = 0;
  int scale_ = 0;
};
}  // namespace skiff
