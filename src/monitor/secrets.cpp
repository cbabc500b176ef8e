#include "monitor/secrets.h"

#include <algorithm>
#include <cctype>

namespace skiff {
namespace {
/// A shorter value, such as `true`, would be found in much that is no secret.
constexpr size_t kMinValueBytes = 6;
/// Each costs a pass over the text.
constexpr size_t kMaxValues = 256;
constexpr size_t kNowhere = std::string_view::npos;

/// Parts of one text.
using Spans = std::vector<std::string_view>;

bool is_quote(char letter) { return letter == '\'' || letter == '"'; }
bool is_name_letter(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '.' || letter == '-' || letter == '#';
}

size_t skip(std::string_view text, size_t at, std::string_view letters) {
  return std::min(text.find_first_not_of(letters, at), text.size());
}

size_t name_end(std::string_view text, size_t at) {
  while (at < text.size() && is_name_letter(text[at])) ++at;
  return at;
}

/// Where the string that opens at `open` closes, or the text's end.
size_t closing_quote(std::string_view text, size_t open) {
  size_t at = open + 1;
  while (at < text.size()) {
    const bool doubled = text[at] == text[open] && at + 1 < text.size() && text[at + 1] == text[open];
    if (text[at] == text[open] && !doubled) return at;
    at += doubled || text[at] == '\\' ? 2 : 1;
  }
  return text.size();
}

/// What follows a name that ends at `at`: a string, as in `'name' = 'value'` or `name 'value'`, or bare
/// text, as in `name=value`. That of a SET statement runs to the end of the line.
std::string_view value_after(std::string_view text, size_t at, bool in_set) {
  const size_t after_name = at;
  const bool quoted_name = at < text.size() && (is_quote(text[at]) || text[at] == '`');
  const size_t gap = at + (quoted_name ? 1 : 0);
  at = skip(text, gap, quoted_name ? " \t\r\n=:,>!<" : " \t\r\n=:>!<");
  if (at == gap || at == text.size()) return {};
  if (in_set) return text.substr(at, text.find('\n', at) - at);
  if (is_quote(text[at])) return text.substr(at + 1, closing_quote(text, at) - at - 1);
  if (at != after_name + 1 || text[after_name] != '=') return {};
  return text.substr(at, text.find_first_of(" \t\r\n&;,)'\"`", at) - at);
}

void find_named_values(std::string_view text, Spans& spans) {
  std::string_view earlier;
  for (size_t at = 0; at < text.size();) {
    const std::string_view name = text.substr(at, name_end(text, at) - at);
    // `sig` signs an Azure URL.
    const bool secret = is_secret_name(name) || (name == "sig" && at > 0 && text[at - 1] == '&');
    at += std::max<size_t>(name.size(), 1);
    if (secret) {
      const std::string_view value = value_after(text, at, ascii_lower(earlier) == "set");
      if (!value.empty()) {
        spans.push_back(value);
        at = value.data() + value.size() - text.data();
      }
    }
    if (!name.empty()) earlier = name;
  }
}

void find_url_passwords(std::string_view text, Spans& spans) {
  for (size_t at = 0; (at = text.find("://", at)) != kNowhere;) {
    at += 3;
    const std::string_view authority = text.substr(at, text.find_first_of("/ \t\r\n'\"`", at) - at);
    const size_t colon = authority.find(':');
    const size_t end = authority.rfind('@');
    if (end != kNowhere && colon + 1 < end && colon != kNowhere)
      spans.push_back(authority.substr(colon + 1, end - colon - 1));
  }
}

/// The strings within the second argument of `aes_encrypt` and its kin. A column that is named after the
/// call has the key without quotes, which `bare_keys` receives.
void find_cipher_keys(std::string_view text, Spans& spans, Spans& bare_keys) {
  constexpr int kNoCipher = -1;
  std::vector<int> arguments;  // For each open parenthesis, which argument of a cipher has been reached.
  size_t open_keys = 0;
  size_t after_mark = 0;
  std::string_view name;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (is_name_letter(letter)) {
      name = text.substr(at, name_end(text, at) - at);
      at += name.size() - 1;
    } else if (is_quote(letter)) {
      const size_t close = closing_quote(text, at);
      if (open_keys > 0 && close > at + 1) spans.push_back(text.substr(at + 1, close - at - 1));
      at = close;
    } else if (letter == '(') {
      arguments.push_back(ascii_lower(std::exchange(name, {})).contains("aes_") ? 0 : kNoCipher);
      after_mark = at + 1;
    } else if ((letter == ',' || letter == ')') && !arguments.empty()) {
      const std::string_view piece = text.substr(after_mark, at - after_mark);
      if (open_keys > 0 && piece.size() > 1 && piece.find_first_of("'\"#") == kNowhere)
        bare_keys.push_back(piece.substr(piece.starts_with(' ') ? 1 : 0));
      after_mark = at + 1;
      if (arguments.back() == 1) --open_keys;
      if (letter == ')') {
        arguments.pop_back();
      } else if (arguments.back() != kNoCipher && ++arguments.back() == 1) {
        ++open_keys;
      }
    }
  }
}

enum class BareKeys : uint8_t { kIgnored, kFound };

Spans placed_secrets(std::string_view text, BareKeys bare = BareKeys::kIgnored) {
  Spans spans;
  Spans ignored;
  find_named_values(text, spans);
  find_url_passwords(text, spans);
  find_cipher_keys(text, spans, bare == BareKeys::kFound ? spans : ignored);
  return spans;
}

void find_values(std::string_view text, const std::set<std::string, std::less<>>& values, Spans& spans) {
  for (const std::string& value : values) {
    for (size_t at = 0; (at = text.find(value, at)) != kNowhere; at += value.size())
      spans.push_back(text.substr(at, value.size()));
  }
}

std::string redact(std::string_view text, Spans spans) {
  std::ranges::sort(spans, {}, [](std::string_view span) { return span.data(); });
  std::string out;
  size_t done = 0;
  for (const std::string_view span : spans) {
    const size_t begin = span.data() - text.data();
    if (begin >= done) out.append(text.substr(done, begin - done)).append(kRedacted);
    done = std::max(done, begin + span.size());
  }
  return out.append(text.substr(done));
}
}  // namespace

bool is_secret_name(std::string_view name) {
  constexpr std::string_view kWords[] = {"secret",     "password",   "passwd",        "pwd",
                                         "token",      "credential", "accesskey",     "apikey",
                                         "accountkey", "privatekey", "authorization", "amzsignature"};
  std::string letters;
  for (const char letter : name) {
    if (const char lower = static_cast<char>(letter | ('a' - 'A')); lower >= 'a' && lower <= 'z')
      letters += lower;
  }
  return letters.size() >= 3 &&
         std::ranges::any_of(kWords, [&](std::string_view word) { return letters.contains(word); });
}

void Secrets::remember(std::string_view value) {
  if (value.size() >= kMinValueBytes && values_.size() < kMaxValues) values_.emplace(value);
}

void Secrets::note(std::string_view name, std::string_view value) {
  if (is_secret_name(name)) remember(value);
  note_in(value);
}

void Secrets::note_in(std::string_view text) {
  for (const std::string_view value : placed_secrets(text)) remember(value);
}

void Secrets::note_all(const Secrets& other) {
  for (const std::string& value : other.values_) remember(value);
}

std::string Secrets::hide(std::string_view text) const {
  Spans spans = placed_secrets(text, BareKeys::kFound);
  find_values(text, values_, spans);
  return redact(text, std::move(spans));
}

SparkError Secrets::hide(const SparkError& error) const {
  Secrets all = *this;
  OriginPtr origin = error.origin();
  if (origin && origin->sql) {
    const std::string_view sql = *origin->sql;
    Spans spans = placed_secrets(sql);
    for (const std::string_view value : spans) all.remember(value);
    find_values(sql, all.values_, spans);
    std::string blanked(sql);
    for (const std::string_view span : spans)
      blanked.replace(span.data() - sql.data(), span.size(), span.size(), '*');
    origin = std::make_shared<const Origin>(
        Origin{std::make_shared<const std::string>(std::move(blanked)), origin->begin, origin->end});
  }
  const auto hide_in_prose = [&](std::string_view text) {
    Spans spans;
    find_url_passwords(text, spans);
    find_values(text, all.values_, spans);
    return redact(text, std::move(spans));
  };
  SparkError::Parameters parameters = error.parameters();
  for (auto& parameter : parameters) parameter.second = hide_in_prose(parameter.second);
  return SparkError(error.kind(), error.condition(), hide_in_prose(error.message()), std::move(parameters))
      .at(origin);
}
}  // namespace skiff
