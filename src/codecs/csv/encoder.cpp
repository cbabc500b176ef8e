#include "codecs/csv/encoder.h"

#include "codecs/scalar_text.h"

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
    out += scalar_text(value_at(flat, row), options);
  }
}

void append_csv_field(std::string_view text, bool first, const CsvOptions& options, std::string& out) {
  const bool quoted = options.quotes_all || text.contains(options.delimiter) ||
                      text.find_first_of("\r\n") != std::string_view::npos ||
                      text.starts_with(options.quote) ||
                      (options.escapes_quotes && text.contains(options.quote)) ||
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

void encode_csv(std::span<const VectorPtr> columns, RowIndex row, const CsvOptions& options,
                std::string& out) {
  std::string scratch;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (i > 0) out += options.delimiter;
    if (columns[i]->is_null(row)) {
      append_csv_field(options.null_value, i == 0, options, out);
      continue;
    }
    scratch.clear();
    append_csv_text(*columns[i], row, options, scratch);
    std::string_view text = scratch;
    while (options.trims_leading && !text.empty() && static_cast<unsigned char>(text.front()) <= ' ')
      text.remove_prefix(1);
    while (options.trims_trailing && !text.empty() && static_cast<unsigned char>(text.back()) <= ' ')
      text.remove_suffix(1);
    if (text.empty() && options.empty_value == "\"\"") {
      out += options.empty_value;
    } else {
      append_csv_field(text.empty() ? options.empty_value : text, i == 0, options, out);
    }
  }
}
}  // namespace skiff
