#include "codecs/csv/encoder.h"

#include <cctype>

#include "codecs/byte_masks.h"
#include "codecs/scalar_spelling.h"
#include "codecs/text_output.h"

namespace skiff {
namespace {
void append_csv_text(const Vector& flat, RowIndex row, const CsvOptions& options, std::string& out);

/// A null inside a nested value is the null value, with no space before it if that is empty.
void append_csv_item(const Vector& flat, RowIndex row, std::string_view before, const CsvOptions& options,
                     std::string& out) {
  out += before;
  if (flat.is_null(row) && options.null_value.empty()) return;
  if (!before.empty()) out += ' ';
  if (!flat.is_null(row)) return append_csv_text(flat, row, options, out);
  out += options.null_value;
}

void append_csv_text(const Vector& flat, RowIndex row, const CsvOptions& options, std::string& out) {
  if (flat.physical == Physical::kString) {
    append_binary(out, flat.data<StringView>()[row].view(),
                  flat.type.is(TypeId::kString) ? BinaryStyle::kUtf8 : options.binary_style);
  } else if (flat.physical == Physical::kStruct) {
    out += '{';
    for (size_t i = 0; i < flat.children.size(); ++i)
      append_csv_item(*flat.children[i], row, i > 0 ? "," : "", options, out);
    out += '}';
  } else if (flat.physical == Physical::kList) {
    const bool map = flat.type.is(TypeId::kMap);
    const Vector& items = *flat.children[0];
    const ListRange range = flat.data<ListRange>()[row];
    out += map ? '{' : '[';
    for (RowIndex i = 0; i < range.size; ++i) {
      append_csv_item(map ? *items.children[0] : items, range.offset + i, i > 0 ? "," : "", options, out);
      if (map) append_csv_item(*items.children[1], range.offset + i, " ->", options, out);
    }
    out += map ? '}' : ']';
  } else {
    spell_scalar(flat, row, options, out);
  }
}

bool holds_csv_syntax(std::string_view text, const CsvOptions& options) {
  if (find_special(text.begin(), text.end(), ' ', options.delimiter[0], options.quote) == text.end())
    return false;
  return text.contains(options.delimiter) || text.contains('\r') || text.contains('\n') ||
         text.starts_with(options.quote) || (options.escapes_quotes && text.contains(options.quote));
}

void write_csv_field(std::string_view text, bool first, const CsvOptions& options, std::string& out) {
  const bool quoted = options.quotes_all || holds_csv_syntax(text, options) ||
                      (first && text.starts_with(options.comment != 0 ? options.comment : '#'));
  if (!quoted || options.quote == 0) {
    out += text;
    return;
  }
  out += options.quote;
  for (const char letter : text) {
    if (letter == options.quote) out += options.escape;
    if (letter == options.escape && letter != options.quote && options.escape_of_escape != 0)
      out += options.escape_of_escape;
    out += letter;
  }
  out += options.quote;
}
}  // namespace

CsvEncoder::CsvEncoder(const CsvOptions& options) : options_(options) {
  const auto is_in_scalars = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("+-.:").contains(static_cast<char>(letter));
  };
  has_bare_scalars_ = !options.quotes_all && !is_in_scalars(options.delimiter[0]) &&
                      !is_in_scalars(options.quote) && !is_in_scalars(options.comment) &&
                      !options.date.is_given && !options.timestamp.is_given &&
                      !options.timestamp_ntz.is_given;
}

void CsvEncoder::encode_field(const Vector& flat, RowIndex row, bool first, std::string& out) const {
  const CsvOptions& options = options_;
  if (flat.is_null(row)) return write_csv_field(options.null_value, first, options, out);
  if (has_bare_scalars_ && flat.physical != Physical::kString && flat.type.id() <= TypeId::kTimestampNtz)
    return spell_scalar(flat, row, options, out);
  std::string scratch;
  if (!flat.type.is(TypeId::kString)) append_csv_text(flat, row, options, scratch);
  std::string_view text = flat.type.is(TypeId::kString) ? flat.data<StringView>()[row].view() : scratch;
  while (options.trims_leading && !text.empty() && static_cast<unsigned char>(text.front()) <= ' ')
    text.remove_prefix(1);
  while (options.trims_trailing && !text.empty() && static_cast<unsigned char>(text.back()) <= ' ')
    text.remove_suffix(1);
  if (text.empty() && options.empty_value == "\"\"") {
    out += options.empty_value;
  } else {
    write_csv_field(text.empty() ? options.empty_value : text, first, options, out);
  }
}

void CsvEncoder::encode(std::span<const VectorPtr> columns, RowIndex row, std::string& out) const {
  for (size_t i = 0; i < columns.size(); ++i) {
    if (i > 0) out += options_.delimiter;
    encode_field(*columns[i], row, i == 0, out);
  }
}

/// Null unless the field is the text as it stands, in quotes or not.
inline char* CsvEncoder::put_string(char* next, std::string_view text) const {
  const CsvOptions& options = options_;
  if (text.empty() || text.front() == ' ' || text.back() == ' ' || text.front() == '#' ||
      text.front() == options.comment)
    return nullptr;
  if (!options.quotes_all && put_plain_text(next, text, options.delimiter[0], options.quote))
    return next + text.size();
  if (options.quote == 0 || options.delimiter.size() > 1 ||
      !put_plain_text(next + 1, text, options.quote, options.escape))
    return nullptr;
  next[0] = next[text.size() + 1] = options.quote;
  return next + text.size() + 2;
}

void CsvEncoder::encode_lines(const Batch& flat, std::string_view line_break, std::string& out) const {
  struct Column {
    const Vector* values;
    QuickSpeller put;
    const StringView* strings;
  };
  std::vector<Column> columns;
  columns.reserve(flat.columns.size());
  for (const VectorPtr& values : flat.columns) {
    columns.push_back({values.get(), has_bare_scalars_ ? quick_speller(*values, options_) : nullptr,
                       values->type.is(TypeId::kString) ? values->data<StringView>() : nullptr});
  }
  const PaddedText delimiter(options_.delimiter);
  const PaddedText ending{std::string(line_break)};
  const bool has_empty_nulls = options_.null_value.empty() && !options_.quotes_all;
  const size_t field_bytes = delimiter.size() + kSpelledScalarBytes;
  std::string scratch;
  TextOutput text(out);
  for (RowIndex row = 0; row < flat.rows; ++row) {
    const size_t start = text.size();
    for (const Column& column : columns) {
      const bool first = &column == columns.data();
      char* const field = text.room(field_bytes + (column.strings ? column.strings[row].size() : 0));
      char* next = first ? field : delimiter.put(field);
      text.keep(next);
      if (column.values->is_null(row)) {
        if (has_empty_nulls) continue;
        next = nullptr;
      } else if (column.put) {
        next = column.put(next, *column.values, row, options_);
      } else {
        next = column.strings ? put_string(next, column.strings[row].view()) : nullptr;
      }
      if (next != nullptr) {
        text.keep(next);
        continue;
      }
      scratch.clear();
      encode_field(*column.values, row, first, scratch);
      text.append(scratch);
    }
    if (text.size() > start) text.keep(ending.put(text.room(ending.size())));
  }
}
}  // namespace skiff
