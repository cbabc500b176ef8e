#include "functions/string/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>

#include "functions/scalar.h"
#include "functions/string/utf8.h"

namespace skiff {
namespace {
/// PCRE2's spelling of `\p{name}`.
std::string property(std::string_view name, bool negated, bool in_class) {
  constexpr std::string_view kPosix[] = {"Lower", "Upper", "ASCII", "Alpha", "Digit",  "Alnum", "Punct",
                                         "Graph", "Print", "Blank", "Cntrl", "XDigit", "Space"};
  if (std::ranges::contains(kPosix, name)) {
    const std::string posix = str_cat(negated ? "[:^" : "[:", ascii_lower(name), ":]");
    return in_class ? posix : '[' + posix + ']';
  }
  if (name.starts_with("Is") || name.starts_with("In")) name.remove_prefix(2);
  constexpr std::pair<std::string_view, std::string_view> kSpellings[] = {{"Letter", "L"},
                                                                          {"Digit", "Nd"},
                                                                          {"Punctuation", "P"},
                                                                          {"Control", "Cc"},
                                                                          {"Titlecase", "Lt"},
                                                                          {"javaLetter", "L"},
                                                                          {"javaDigit", "Nd"},
                                                                          {"javaLowerCase", "Lowercase"},
                                                                          {"javaUpperCase", "Uppercase"},
                                                                          {"javaTitleCase", "Lt"},
                                                                          {"javaAlphabetic", "Alphabetic"},
                                                                          {"javaIdeographic", "Ideographic"},
                                                                          {"javaSpaceChar", "Z"},
                                                                          {"javaISOControl", "Cc"},
                                                                          {"javaMirrored", "Bidi_Mirrored"}};
  for (const auto& [java, pcre] : kSpellings) {
    if (name == java) name = pcre;
  }
  return str_cat(negated ? "\\P{" : "\\p{", name, '}');
}

struct Translation {
  std::string pattern;
  uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_NEVER_BACKSLASH_C;
};

/// Rewrites what Java spells otherwise.
Translation translate(std::string_view java) {
  Translation result;
  int depth = 0;  // Of character classes.
  while (!java.empty()) {
    size_t size = java[0] == '\\' ? 2 : 1;
    std::string piece(java.substr(0, size));
    if (piece == "\\Q") {
      size = std::min(java.find("\\E"), java.size()) + 2;
      piece = java.substr(0, size);
    } else if (piece == "\\u" && java.size() >= 6) {
      size = 6;
      piece = str_cat("\\x{", java.substr(2, 4), '}');
    } else if ((java.starts_with("\\p{") || java.starts_with("\\P{")) && java.contains('}')) {
      size = java.find('}') + 1;
      piece = property(java.substr(3, size - 4), java[1] == 'P', depth > 0);
    } else if (depth == 0 && java.starts_with("(?U)")) {
      size = 4;
      piece.clear();
      result.options |= PCRE2_UCP;
    } else if (depth == 0 && (java.starts_with("(?u)") || java.starts_with("(?iu)"))) {
      size = java.find(')') + 1;
      piece = size == 4 ? "" : "(?i)";
    } else if (depth > 0 && (piece == "[" || java.starts_with("&&"))) {
      result.options |= PCRE2_ALT_EXTENDED_CLASS;
    } else if (depth > 0 && piece.size() == 2 && std::string_view("dswDSW").contains(piece[1]) &&
               java.substr(2).starts_with('-')) {
      size = 3;
      piece += "\\-";  // Java takes the hyphen of [\w-.] literally.
    }
    if (piece == "[") ++depth;
    if (piece == "]" && depth > 0) --depth;
    result.pattern += piece;
    java.remove_prefix(std::min(size, java.size()));
  }
  return result;
}

std::string error_text(int code) {
  std::array<PCRE2_UCHAR, 256> text{};
  pcre2_get_error_message(code, text.data(), text.size());
  return reinterpret_cast<const char*>(text.data());
}

pcre2_match_data* match_data_for(uint32_t groups) {
  thread_local std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> data(nullptr,
                                                                                   pcre2_match_data_free);
  if (!data || pcre2_get_ovector_count(data.get()) <= groups)
    data.reset(pcre2_match_data_create(groups + 1, nullptr));
  return data.get();
}
}  // namespace

Regex::Regex(std::string_view pattern, std::string_view function) : pattern_(pattern) {
  const Translation translated = translate(pattern);
  const std::string text = "(*ANYCRLF)" + translated.pattern;
  int error = 0;
  PCRE2_SIZE offset = 0;
  pcre2_code* code = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), translated.options,
                                   &error, &offset, nullptr);
  if (!code)
    throw_bad_parameter(function, "PATTERN",
                        str_cat("'", pattern, "' is not a regular expression: ", error_text(error)));
  code_.reset(code, pcre2_code_free);
  is_compiled_ = pcre2_jit_compile(code, PCRE2_JIT_COMPLETE) == 0;
  if (is_ascii(text) && (translated.options & PCRE2_UCP) == 0) {
    ascii_code_.reset(
        pcre2_compile(reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(),
                      translated.options & ~(PCRE2_UTF | PCRE2_MATCH_INVALID_UTF), &error, &offset, nullptr),
        pcre2_code_free);
    if (!ascii_code_ ||
        pcre2_jit_compile(static_cast<pcre2_code*>(ascii_code_.get()), PCRE2_JIT_COMPLETE) != 0)
      ascii_code_ = nullptr;
  }
  pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &group_count_);
}

int Regex::group_named(const std::string& name) const {
  return pcre2_substring_number_from_name(static_cast<pcre2_code*>(code_.get()),
                                          reinterpret_cast<PCRE2_SPTR>(name.c_str()));
}

Matcher::Matcher(const Regex& regex, std::string_view text)
    : regex_(regex),
      text_(text),
      code_((regex.ascii_code_ && is_ascii(text) ? regex.ascii_code_ : regex.code_).get()),
      data_(match_data_for(regex.group_count())) {}

bool Matcher::next() {
  if (from_ > text_.size()) return false;
  pcre2_match_data* data = static_cast<pcre2_match_data*>(data_);
  const auto match = [&](uint32_t options) {
    return (regex_.is_compiled_ && options == 0 ? pcre2_jit_match : pcre2_match)(
        static_cast<pcre2_code*>(code_), reinterpret_cast<PCRE2_SPTR>(text_.data()), text_.size(), from_,
        options, data, nullptr);
  };
  int status = match(0);
  if (status == PCRE2_ERROR_JIT_STACKLIMIT)
    status = match(PCRE2_NO_JIT);  // The interpreter backtracks on the heap.
  if (status == PCRE2_ERROR_NOMATCH) return false;
  if (status < 0)
    throw_bad_parameter("regexp", "PATTERN",
                        str_cat("matching '", regex_.pattern(), "' failed: ", error_text(status)));
  if (offsets_ == nullptr) offsets_ = pcre2_get_ovector_pointer(data);
  from_ = end();
  if (begin() == end()) from_ += from_ < text_.size() ? char_bytes(text_, from_) : 1;
  return true;
}

std::string_view Matcher::group(size_t index) const {
  const size_t start = offsets_[2 * index];
  return start == PCRE2_UNSET ? text_.substr(0, 0) : text_.substr(start, offsets_[(2 * index) + 1] - start);
}
}  // namespace skiff
