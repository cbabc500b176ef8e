#include <unicode/brkiter.h>
#include <unicode/uchar.h>

#include "functions/collection/rows.h"
#include "functions/string/family.h"

namespace skiff {
namespace {
using enum TypeId;

/// Java keeps words that a hyphen joins as one.
bool joins_words(const icu::UnicodeString& text, int32_t at) {
  return text[at] == u'-' && u_isalpha(text[at - 1]) != 0 && u_isalpha(text[at + 1]) != 0;
}

void append_words(const icu::UnicodeString& sentence, icu::BreakIterator& words, VectorBuilder& out) {
  words.setText(sentence);
  std::string word;
  for (int32_t start = 0, end = words.next(); end != icu::BreakIterator::DONE; end = words.next()) {
    if (joins_words(sentence, end) || joins_words(sentence, end - 1)) continue;
    word.clear();
    if (u_isalnum(sentence.char32At(start)) != 0)
      out.child().append_string(sentence.tempSubStringBetween(start, end).toUTF8String(word));
    start = end;
  }
  out.close_row();
}

/// The language and country choose nothing: Java's rules differ only for Thai, which ICU tells by its script.
VectorPtr split_sentences(const KernelCall& call) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::BreakIterator> sentences(
      icu::BreakIterator::createSentenceInstance(icu::Locale::getUS(), status));
  const std::unique_ptr<icu::BreakIterator> words(
      icu::BreakIterator::createWordInstance(icu::Locale::getUS(), status));
  SKIFF_CHECK(U_SUCCESS(status));
  VectorBuilder out(call.type, call.rows);
  for (RowIndex row = 0; row < call.rows; ++row) {
    const Cell cell = Row{call.arguments, row}[0];
    if (cell.is_null()) {
      out.append_null();
      continue;
    }
    icu::UnicodeString text = icu::UnicodeString::fromUTF8(cell.text());
    sentences->setText(text.findAndReplace(u"\n", u" ").findAndReplace(u"\r", u" "));
    for (int32_t start = 0, end = sentences->next(); end != icu::BreakIterator::DONE;
         start = end, end = sentences->next())
      append_words(text.tempSubStringBetween(start, end), *words, out.child());
    out.close_row();
  }
  return out.finish();
}
}  // namespace

void register_sentences(FunctionRegistry& registry) {
  registry.add({"sentences"}, overloaded("The text as an array of sentences, each an array of words.", 1, 3,
                                         [](const CallSite& call) {
                                           return bind_scalar(call, {kString},
                                                              Type::array(Type::array(kString, false), false),
                                                              split_sentences, kNullable | kSeesNulls);
                                         }));
}
}  // namespace skiff
