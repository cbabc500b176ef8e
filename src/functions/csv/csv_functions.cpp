#include "codecs/csv/decoder.h"
#include "codecs/csv/encoder.h"
#include "functions/collection/rows.h"
#include "functions/csv/family.h"
#include "functions/json/record_arguments.h"

namespace skiff {
namespace {
using enum TypeId;

[[noreturn]] void throw_bad_csv_option(std::string_view option, std::string_view problem) {
  throw SparkError(ErrorKind::kIllegalArgument, "", str_cat("The option ", option, ' ', problem, '.'));
}

void read_csv_letter(const GivenOptions& given, char& letter, std::string_view option) {
  const std::optional<std::string> text = given.text(option);
  if (text && text->size() > 1) throw_bad_csv_option(option, "must be one ASCII character");
  if (text) letter = text->empty() ? '\0' : text->front();
}

/// A delimiter may spell a tab and the like with a backslash.
std::string unescaped_delimiter(std::string_view text) {
  if (text == "\\u0000") return {'\0'};
  std::string delimiter;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\') {
      delimiter += text[i];
      continue;
    }
    const size_t known =
        ++i < text.size() ? std::string_view("trbf\"'\\").find(text[i]) : std::string_view::npos;
    if (known == std::string_view::npos) throw_bad_csv_option("sep", "has a backslash that escapes nothing");
    delimiter += "\t\r\b\f\"'\\"[known];
  }
  if (delimiter.empty()) throw_bad_csv_option("sep", "cannot be empty");
  return delimiter;
}

StrayQuote stray_quote_named(const std::string& name) {
  if (name == "stop_at_delimiter") return StrayQuote::kStopAtDelimiter;
  if (name == "stop_at_closing_quote") return StrayQuote::kStopAtClosingQuote;
  if (name == "skip_value") return StrayQuote::kSkipValue;
  if (name == "raise_error") return StrayQuote::kRaiseError;
  throw unsupported(str_cat("the unescapedQuoteHandling ", name));
}

CsvOptions csv_options_at(const CallSite& call, size_t index, RecordUse use) {
  const OptionMap given = options_argument(call, index, use);
  GivenOptions("CSV", given, call.settings).refuse("maxCharsPerColumn", "-1");
  return read_csv_options(given, use, call.settings);
}

ScalarFunction bind_from_csv(const CallSite& call) {
  const Type type = schema_argument(call);
  if (!type.is(kStruct))
    throw SparkError(ErrorKind::kAnalysis, "INVALID_SCHEMA.NON_STRUCT_TYPE",
                     str_cat("The schema of `from_csv` must be a struct, not ", type.sql(), '.'));
  const CsvDecoder decoder(type, csv_options_at(call, 2, RecordUse::kRead));
  const auto kernel = [decoder](const KernelCall& batch) -> VectorPtr {
    CsvTokenizer tokenizer(decoder.options());
    VectorBuilder out(batch.type, batch.rows);
    for (RowIndex row = 0; row < batch.rows; ++row) {
      const Cell record = Row{batch.arguments, row}[0];
      if (record.is_null()) out.append_null();
      if (!record.is_null()) decoder.decode(record.text(), tokenizer, out);
    }
    return out.finish();
  };
  return bind_scalar(call, record_parameters(call), type, kernel, kRaises);
}

ScalarFunction bind_to_csv(const CallSite& call) {
  const CsvOptions options = csv_options_at(call, 1, RecordUse::kWrite);
  const Type& type = type_of(call, 0);
  if (!type.is(kStruct) || contains_type(type, kVariant) || contains_type(type, kGeometry) ||
      contains_type(type, kGeography))
    throw_mismatch(call.name, "UNSUPPORTED_INPUT_TYPE", str_cat("it cannot write ", type.sql()));
  const auto write = [options](const Row& row, VectorBuilder& out) {
    std::string text;
    CsvEncoder(options).encode(row[0].vector->children, row[0].row, text);
    text.empty() ? out.append_null() : out.append_string(text);
  };
  ScalarFunction function = bind_rows(call, types_of(call), kString, write, kNullable | kRaises);
  function.variant += str_cat(static_cast<int>(options.binary_style));
  return function;
}

ScalarFunction bind_schema_of_csv(const CallSite& call) {
  const CsvOptions options = csv_options_at(call, 1, RecordUse::kInfer);
  CsvTokenizer tokenizer(options);
  if (!tokenizer.split(sample_argument(call)))
    throw SparkError(ErrorKind::kSpark, "", "The argument of `schema_of_csv` has a stray quote.");
  Schema fields;
  for (const std::string_view field : tokenizer.fields()) {
    const Type type = infer_csv_type(field, options);
    fields.push_back({str_cat("_c", fields.size()), type.is(kNull) ? kString : type});
  }
  return bind_scalar(call, types_of(call), kString,
                     constant_kernel(Value::of_string(Type::structure(std::move(fields)).sql())), kNeverNull);
}
}  // namespace

CsvOptions read_csv_options(const OptionMap& given_map, RecordUse use, const SqlSettings& settings) {
  const GivenOptions given("CSV", given_map, settings);
  const bool writing = use == RecordUse::kWrite;
  CsvOptions options;
  given.read_shared(options, use);
  given.read_limit(options.max_field_letters, "maxCharsPerColumn");
  given.read_limit(options.max_columns, "maxColumns");
  options.delimiter = unescaped_delimiter(given.text("sep").value_or(given.text("delimiter").value_or(",")));
  read_csv_letter(given, options.quote, "quote");
  read_csv_letter(given, options.escape, "escape");
  options.escape_of_escape = options.escape == options.quote ? '\0' : options.escape;
  read_csv_letter(given, options.escape_of_escape, "charToEscapeQuoteEscaping");
  read_csv_letter(given, options.comment, "comment");
  options.trims_leading = options.trims_trailing = writing;
  given.read_flag(options.trims_leading, "ignoreLeadingWhiteSpace");
  given.read_flag(options.trims_trailing, "ignoreTrailingWhiteSpace");
  given.read_text(options.null_value, "nullValue");
  options.empty_value = given.text("emptyValue").value_or(writing ? "\"\"" : "");
  options.stray_quote =
      stray_quote_named(ascii_lower(given.text("unescapedQuoteHandling").value_or("stop_at_delimiter")));
  given.read_text(options.nan_value, "nanValue");
  given.read_text(options.positive_infinity, "positiveInf");
  given.read_text(options.negative_infinity, "negativeInf");
  given.read_flag(options.prefers_date, "preferDate");
  constexpr std::string_view kIsoDates[] = {"yyyy-MM-dd", "yyyy-M-d", "yyyy-M-dd", "yyyy-MM-d",
                                            "yyyy-MM",    "yyyy-M",   "yyyy"};
  options.dates_are_timestamps = !options.timestamp.is_given &&
                                 std::ranges::contains(kIsoDates, given.text("dateFormat").value_or("yyyy"));
  given.read_flag(options.quotes_all, "quoteAll");
  given.read_flag(options.escapes_quotes, "escapeQuotes");
  options.binary_style = binary_style(settings);
  return options;
}

void register_csv_functions(FunctionRegistry& registry) {
  registry.add({"from_csv"},
               overloaded("A CSV record as a struct of the given schema.", 2, 3, bind_from_csv));
  registry.add({"to_csv"}, overloaded("A struct as a CSV record.", 1, 2, bind_to_csv));
  registry.add({"schema_of_csv"},
               overloaded("The type of a constant CSV record, as DDL.", 1, 2, bind_schema_of_csv));
}
}  // namespace skiff
