#include "codecs/csv/encoder.h"

#include <cctype>

#include "codecs/byte_masks.h"
#include "codecs/scalar_spelling.h"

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

void CsvEncoder::encode(std::span<const VectorPtr> columns, RowIndex row, std::string& out) const {
  const CsvOptions& options = options_;
  std::string scratch;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (i > 0) options.delimiter.size() == 1 ? out += options.delimiter[0] : out += options.delimiter;
    if (columns[i]->is_null(row)) {
      write_csv_field(options.null_value, i == 0, options, out);
      continue;
    }
    const Vector& flat = *columns[i];
    std::string_view text;
    if (flat.type.is(TypeId::kString)) {
      text = flat.data<StringView>()[row].view();
    } else if (has_bare_scalars_ && flat.physical != Physical::kString &&
               flat.type.id() <= TypeId::kTimestampNtz) {
      spell_scalar(flat, row, options, out);
      continue;
    } else {
      scratch.clear();
      append_csv_text(flat, row, options, scratch);
      text = scratch;
    }
    while (options.trims_leading && !text.empty() && static_cast<unsigned char>(text.front()) <= ' ')
      text.remove_prefix(1);
    while (options.trims_trailing && !text.empty() && static_cast<unsigned char>(text.back()) <= ' ')
      text.remove_suffix(1);
    if (text.empty() && options.empty_value == "\"\"") {
      out += options.empty_value;
    } else {
      write_csv_field(text.empty() ? options.empty_value : text, i == 0, options, out);
    }
  }
}
}  // namespace skiff
