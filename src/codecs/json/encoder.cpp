#include "codecs/json/encoder.h"

#include <algorithm>

#include "codecs/json/text.h"
#include "codecs/scalar_spelling.h"
#include "codecs/scalar_text.h"
#include "errors/spark_error.h"
#include "types/binary_text.h"
#include "types/decimal.h"
#include "types/real_text.h"
#include "types/spatial.h"
#include "types/value_text.h"
#include "types/variant.h"
#include "vector/builder.h"

namespace skiff {
namespace {
using enum TypeId;

bool has_key_text(const Type& type) {
  if (type.is(kBinary) || type.is(kMap)) return false;
  return std::ranges::all_of(type.fields(), has_key_text, &Field::type);
}

/// A map's key is Java's text of Spark's inner value, so a date is a number of days. So is a number's JSON.
std::string java_text_of(const Value& value) {
  const Type& type = value.type();
  if (value.is_null()) return "null";
  if (type.is_nested()) return '[' + str_join(value.items(), ",", java_text_of) + ']';
  if (type.is(kString)) return value.bytes();
  if (type.is(kFloat)) return format_real(static_cast<float>(value.real()));
  if (type.is(kDouble)) return format_real(value.real());
  if (type.is(kDecimal)) return format_decimal_scientific(value.integer(), type.scale());
  if (type.is(kBoolean) || type.is(kCalendarInterval))
    return format_integer_slot(value.integer(), type, TimeZone::utc());
  return std::to_string(value.as_long());
}

class JsonWriting {
 public:
  JsonWriting(const JsonOptions& options, std::string& out) : options_(options), out_(out) {}

  /// `type` has the names of the fields, which a child vector's own type need not.
  void write(const Vector& flat, RowIndex row, const Type& type) {
    if (flat.is_null(row)) {
      out_ += "null";
    } else if (type.is(kString)) {
      write_string(flat.data<StringView>()[row].view());
    } else if (type.is(kVariant)) {
      Variant(flat.data<StringView>()[row].view()).append_json(out_, *options_.zone);
    } else if (type.is(kBinary)) {
      out_ += '"';
      append_base64(out_, flat.data<StringView>()[row].view());
      out_ += '"';
    } else if (type.is(kArray)) {
      write_array(*flat.children[0], flat.data<ListRange>()[row], type.fields()[0].type);
    } else if (type.is(kMap)) {
      write_map(*flat.children[0], flat.data<ListRange>()[row], type.fields()[1].type);
    } else if (type.is(kStruct)) {
      write_struct(flat, row, type.fields());
    } else if (type.is_numeric() || type.is(kBoolean)) {
      const size_t start = out_.size();
      spell_scalar(flat, row, options_, out_);
      if (out_.back() == 'N' || out_.back() == 'y') out_.insert(start, 1, '"') += '"';  // NaN, Infinity
    } else if ((type.is(kDate) && !options_.date.is_given) ||
               (type.is(kTimestamp) && !options_.timestamp.is_given)) {
      out_ += '"';
      spell_scalar(flat, row, options_, out_);
      out_ += '"';
    } else {
      write_string(scalar_text(value_at(flat, row), options_));
    }
  }

  void write_string(std::string_view text) {
    using enum AstralCharacters;
    append_json_string(out_, text, options_.writes_only_ascii ? kEscapedWithAllBeyondAscii : kPlain);
  }

 private:
  void write_array(const Vector& elements, ListRange range, const Type& type) {
    out_ += '[';
    for (RowIndex i = 0; i < range.size; ++i) {
      if (i > 0) out_ += ',';
      if (options_.pretty) out_ += ' ';
      write(elements, range.offset + i, type);
    }
    out_ += options_.pretty ? " ]" : "]";
  }

  void write_map(const Vector& entries, ListRange range, const Type& type) {
    open_object();
    for (RowIndex row = range.offset; row < range.offset + range.size; ++row) {
      write_name(java_text_of(value_at(*entries.children[0], row)));
      write(*entries.children[1], row, type);
    }
    close_object();
  }

  void write_struct(const Vector& flat, RowIndex row, const Schema& fields) {
    open_object();
    for (size_t i = 0; i < fields.size(); ++i) {
      if (options_.ignore_null_fields && flat.children[i]->is_null(row)) continue;
      write_name(fields[i].name);
      write(*flat.children[i], row, fields[i].type);
    }
    close_object();
  }

  void open_object() {
    out_ += '{';
    ++depth_;
  }

  void write_name(std::string_view name) {
    if (out_.back() != '{') out_ += ',';
    if (options_.pretty) start_line();
    write_string(name);
    options_.pretty ? out_ += " : " : out_ += ':';
  }

  void close_object() {
    --depth_;
    if (options_.pretty && out_.back() == '{') {
      out_ += ' ';
    } else if (options_.pretty) {
      start_line();
    }
    out_ += '}';
  }

  void start_line() { out_.append("\n").append(2 * depth_, ' '); }

  const JsonOptions& options_;
  std::string& out_;
  size_t depth_ = 0;
};

struct JsonColumn {
  const Vector* values;
  QuickSpeller put;
  const StringView* strings;
  size_t quotes;  ///< On each side of a value.

  /// Returns the end, or null for a value that is left to JsonWriting.
  char* put_value(char* next, RowIndex row, const JsonOptions& options) const {
    *next = '"';
    next += quotes;
    if (strings) {
      const std::string_view text = strings[row].view();
      next = put_plain_text(next, text, '"', '\\') ? next + text.size() : nullptr;
    } else {
      next = put ? put(next, *values, row, options) : nullptr;
    }
    if (next == nullptr) return nullptr;
    *next = '"';
    return next + quotes;
  }
};
}  // namespace

void check_json_encodable(const Type& type) {
  if (is_spatial(type)) throw unsupported(str_cat("JSON of ", type.sql()));
  if (type.is(kMap) && !has_key_text(type.fields()[0].type))
    throw unsupported(str_cat("JSON of a map with keys of ", type.fields()[0].type.sql()));
  for (const Field& field : type.fields()) check_json_encodable(field.type);
}

void encode_json(const Vector& vector, RowIndex row, const Type& type, const JsonOptions& options,
                 std::string& out) {
  JsonWriting(options, out).write(vector.flat(), vector.flat_row(row), type);
}

JsonLineEncoder::JsonLineEncoder(Type row, const JsonOptions& options, std::string line_break)
    : row_(std::move(row)), options_(options), line_break_(std::move(line_break)) {
  for (const Field& field : row_.fields()) {
    std::string name = ",";
    JsonWriting(options, name).write_string(field.name);
    names_.emplace_back(name + ':');
  }
}

void JsonLineEncoder::encode_lines(const Batch& flat, std::string& out) const {
  if (options_.pretty) {
    const Vector rows{
        .type = row_, .physical = Physical::kStruct, .size = flat.rows, .children = flat.columns};
    for (RowIndex row = 0; row < flat.rows; ++row, out += line_break_)
      encode_json(rows, row, row_, options_, out);
    return;
  }
  std::vector<JsonColumn> columns;
  columns.reserve(flat.columns.size());
  for (const VectorPtr& values : flat.columns) {
    const Type& type = values->type;
    columns.push_back({values.get(), quick_speller(*values, options_),
                       type.is(kString) && !options_.writes_only_ascii ? values->data<StringView>() : nullptr,
                       type.is_numeric() || type.is(kBoolean) ? 0U : 1U});
  }
  const PaddedText ending('}' + line_break_);
  std::string scratch;
  TextOutput text(out);
  for (RowIndex row = 0; row < flat.rows; ++row) {
    const size_t start = text.size();
    for (size_t i = 0; i < columns.size(); ++i) {
      const JsonColumn& column = columns[i];
      const bool is_null = column.values->is_null(row);
      if (is_null && options_.ignore_null_fields) continue;
      const size_t bytes = column.strings ? column.strings[row].size() : kSpelledScalarBytes;
      char* const value = names_[i].put(text.room(names_[i].size() + bytes));
      if (char* end = is_null ? nullptr : column.put_value(value, row, options_)) {
        text.keep(end);
        continue;
      }
      text.keep(value);
      scratch.clear();
      encode_json(*column.values, row, row_.fields()[i].type, options_, scratch);
      text.append(scratch);
    }
    if (text.size() == start) text.append(",");
    text[start] = '{';  // In place of the first comma.
    text.keep(ending.put(text.room(ending.size())));
  }
}
}  // namespace skiff
