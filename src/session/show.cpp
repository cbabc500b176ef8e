#include "session/show.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include "casts/cast.h"
#include "errors/str_cat.h"
#include "plan/expressions.h"
#include "plan/unresolved_plans.h"

namespace skiff {
namespace {
constexpr size_t kMinColumnWidth = 3;

/// The UTF-16 units that Spark counts as two columns wide.
constexpr std::pair<char16_t, char16_t> kWideUnits[] = {{0x1100, 0x115f}, {0x2e80, 0xa4cf}, {0xac00, 0xd7a3},
                                                        {0xf900, 0xfaff}, {0xfe10, 0xfe19}, {0xfe30, 0xfe6f},
                                                        {0xff00, 0xff60}, {0xffe0, 0xffe6}};

size_t width_of(const std::string& text) {
  const auto units = icu::UnicodeString::fromUTF8(text);
  size_t width = units.length();
  for (const char16_t unit : std::u16string_view(units)) {
    width += std::ranges::count_if(kWideUnits,
                                   [&](auto range) { return unit >= range.first && unit <= range.second; });
  }
  return width;
}

std::string replaced(std::string_view text, std::string_view letters,
                     std::span<const std::string_view> spellings) {
  std::string out;
  for (const char& letter : text) {
    const size_t found = letters.find(letter);
    out += found == std::string_view::npos ? std::string_view(&letter, 1) : spellings[found];
  }
  return out;
}

/// On one line, valid UTF-8, and no longer than `truncate`.
std::string cell_text(std::string_view text, int32_t truncate) {
  constexpr std::string_view kEscapes[] = {"\\n", "\\r", "\\t", "\\f", "\\b", "\\v", "\\a"};
  auto units = icu::UnicodeString::fromUTF8(replaced(text, "\n\r\t\f\b\v\a", kEscapes));
  if (truncate > 0 && units.length() > truncate) {
    units.truncate(truncate < 4 ? truncate : truncate - 3);
    if (truncate >= 4) units.append(u"...");
  }
  std::string out;
  return units.toUTF8String(out);
}

std::string padded(const std::string& text, size_t width, bool align_right) {
  const std::string padding(width - width_of(text), ' ');
  return align_right ? padding + text : text + padding;
}

// In each layout, `rows` starts with the names.
std::string as_table(const TextRows& rows, bool align_right) {
  std::vector<size_t> widths(rows[0].size(), kMinColumnWidth);
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  const std::string rule =
      str_cat("+", str_join(widths, "+", [](size_t width) { return std::string(width, '-'); }), "+\n");
  std::string out = rule;
  for (const auto& row : rows) {
    size_t column = 0;
    out += str_cat(
        "|",
        str_join(row, "|", [&](const auto& cell) { return padded(cell, widths[column++], align_right); }),
        "|\n");
    if (&row == rows.data()) out += rule;
  }
  return out + rule;
}

std::string as_records(const TextRows& rows) {
  if (rows.size() == 1) return "(0 rows)";
  size_t name_width = kMinColumnWidth;
  size_t value_width = kMinColumnWidth;
  for (const auto& row : rows) {
    size_t& width = &row == rows.data() ? name_width : value_width;
    for (const std::string& cell : row) width = std::max(width, width_of(cell));
  }
  std::string out;
  for (size_t record = 1; record < rows.size(); ++record) {
    std::string title = str_cat("-RECORD ", record - 1);
    title.resize(std::max(title.size(), name_width + value_width + 5), '-');
    out += title + "\n";
    for (size_t i = 0; i < rows[0].size(); ++i) {
      out += str_cat(" ", padded(rows[0][i], name_width, false), " | ",
                     padded(rows[record][i], value_width, false), " \n");
    }
  }
  return out;
}

std::string as_html(const TextRows& rows) {
  constexpr std::string_view kEntities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
  std::string out = "<table border='1'>\n";
  for (const auto& row : rows) {
    const char* tag = &row == rows.data() ? "th>" : "td>";
    out += "<tr>";
    for (const std::string& cell : row)
      out += str_cat("<", tag, replaced(cell, "&<>\"", kEntities), "</", tag);
    out += "</tr>\n";
  }
  return out + "</table>\n";
}
}  // namespace

void append_text_rows(TextRows& rows, const Batch& batch, const SqlSettings& settings) {
  const size_t first = rows.size();
  rows.resize(first + batch.rows);
  for (const VectorPtr& column : batch.columns) {
    const VectorPtr texts = to_pretty_strings(column, settings);
    for (RowIndex row = 0; row < batch.rows; ++row)
      rows[first + row].emplace_back(texts->data<StringView>()[row].view());
  }
}

std::string show(Statement& statement, const PlanPtr& plan, int32_t max_rows, int32_t truncate,
                 ShowLayout layout) {
  max_rows = std::clamp(max_rows, 0, std::numeric_limits<int32_t>::max() - 1);
  const PlanPtr limited =
      statement.analyze(make_plan(UnresolvedLimit{plan, make_literal(Value::of_int(max_rows + 1))}));
  TextRows rows(1);
  for (const Attribute& column : limited->output) rows[0].push_back(column.name);
  statement.run(limited, [&](const Batch& batch) { append_text_rows(rows, batch, statement.settings()); });
  const bool more = std::cmp_greater(rows.size() - 1, max_rows);
  if (more) rows.pop_back();
  for (auto& row : rows) {
    for (std::string& cell : row) cell = cell_text(cell, &row == rows.data() ? 0 : truncate);
  }

  const std::string footer =
      more ? str_cat("only showing top ", max_rows, max_rows == 1 ? " row" : " rows") : "";
  if (layout == ShowLayout::kHtml) return str_cat(as_html(rows), footer, more ? "\n" : "");
  return (layout == ShowLayout::kTable ? as_table(rows, truncate > 0) : as_records(rows)) + footer;
}
}  // namespace skiff
