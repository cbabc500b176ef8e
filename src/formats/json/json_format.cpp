#include "formats/json/json_format.h"

#include <algorithm>
#include <mutex>

#include "codecs/bad_records.h"
#include "codecs/byte_masks.h"
#include "codecs/json/decoder.h"
#include "codecs/json/encoder.h"
#include "codecs/json/inference.h"
#include "codecs/json/quick_reader.h"
#include "formats/records/charset.h"
#include "formats/records/record_file.h"
#include "formats/records/text_encoder.h"
#include "functions/json/option_map.h"

namespace skiff {
namespace {
struct JsonFileOptions : JsonOptions {
  JsonFileOptions(const Options& options, RecordUse use)
      : JsonOptions(read_json_options(options.given(), use, options.settings())),
        framing{charset_option(options), !options.flag({"multiLine"}, false), line_separator_option(options)},
        variant_column(options.text({"singleVariantColumn"})) {
    framing.heeds_byte_order_mark = !framing.by_lines;
    keeps_source_text = !options.text({"encoding"}) && !options.text({"charset"}) &&
                        options.settings().flag("spark.sql.json.enableExactStringParsing", true);
  }

  Framing framing;
  std::optional<std::string> variant_column;
};

bool is_text(std::string_view record) { return is_ascii(record.begin(), record.end()) || is_utf8(record); }

/// Null if the record is malformed.
const JsonNode* parse_stored_json(std::string_view record, JsonDocument& document) {
  const JsonNode* root = document.parse(record);
  return is_text(record) ? root : nullptr;
}

bool holds_only_objects(const JsonNode& array) {
  for (const JsonNode& item : array) {
    if (!item.is(JsonKind::kObject)) return false;
  }
  return true;
}

/// An object is a row, and so is each element of an array of objects.
class JsonReader final : public RowReader {
 public:
  JsonReader(const FileSplit& split, const JsonFileOptions& options, const Schema& columns,
             const std::map<std::string, Value>& defaults)
      : RowReader(columns),
        options_(options),
        records_(read_lines(split, options.framing)),
        reads_variant_(options.variant_column && !columns.empty()),
        defaults_(defaults),
        document_(options.syntax) {
    if (reads_variant_ || !defaults.empty()) return;
    // The corrupt-record column is null in a good record, even in one with a member of its name.
    Schema fields = columns;
    for (Field& field : fields) {
      if (field.name == options.corrupt_column) field.type = TypeId::kNull;
    }
    quick_.emplace(Type::structure(std::move(fields)), options);
  }

 private:
  /// Many files never need it.
  const JsonDecoder& decoder() {
    if (!decoder_)
      decoder_.emplace(reads_variant_ ? Type(TypeId::kVariant) : row_type(), options_, defaults_);
    return *decoder_;
  }

  Outcome append_row(VectorBuilder& out) override {
    while (element_ == elements_end_) {
      const std::optional<std::string_view> record = records_->next();
      if (!record) return Outcome::kEnd;
      record_ = *record;
      count_bytes(record_.size());
      if (quick_ && is_text(record_) && quick_->read(record_, out)) return Outcome::kRow;
      is_spoiled_ = false;
      const JsonNode* root = parse_stored_json(record_, document_);
      if (document_.was_blank()) continue;
      if (!root || !root->is(JsonKind::kArray) || options_.variant_column || !holds_only_objects(*root))
        return append(root, out);
      is_spoiled_ = has_bad_element(*root);
      element_ = root->begin();
      elements_end_ = root->end();
    }
    const JsonNode& element = *element_;
    ++element_;
    return append(&element, out);
  }

  /// One bad element makes all rows of its record bad. False where that could not be seen.
  bool has_bad_element(const JsonNode& array) {
    if (!options_.drops_malformed && !find_corrupt_column(row_type(), options_)) return false;
    VectorBuilder discarded(row_type());
    for (const JsonNode& item : array) {
      if (!decoder().decode(&item, {}, discarded)) return true;
    }
    return false;
  }

  Outcome append(const JsonNode* node, VectorBuilder& out) {
    const bool good = decoder().decode(node, record_, reads_variant_ ? out.child(0) : out, is_spoiled_);
    if (reads_variant_) out.close_row();
    return good || !options_.drops_malformed ? Outcome::kRow : Outcome::kDroppedRow;
  }

  const JsonFileOptions& options_;
  std::unique_ptr<RecordSource> records_;
  bool reads_variant_;
  const std::map<std::string, Value>& defaults_;
  std::optional<QuickJsonReader> quick_;
  std::optional<JsonDecoder> decoder_;
  JsonDocument document_;
  std::string_view record_;
  bool is_spoiled_ = false;
  JsonNode::Iterator element_{};
  JsonNode::Iterator elements_end_{};
};

class JsonReading final : public RecordReading {
 public:
  JsonReading(const RecordSchema& schema, const Options& options)
      : options_(options, RecordUse::kRead), defaults_(schema.defaults) {
    find_corrupt_column(Type::structure(schema.columns), options_);
    if (options_.variant_column) check_single_variant_column(schema.columns, *options_.variant_column);
  }

  size_t count_splits(const FileStatus& status) const override {
    return skiff::count_splits(status, options_.framing);
  }
  void check_columns(const Schema& columns) const override { refuse_only_corrupt_column(columns, options_); }
  std::unique_ptr<SplitReader> open(const FileSplit& split, const Schema& columns) const override {
    return std::make_unique<JsonReader>(split, options_, columns, defaults_);
  }

 private:
  JsonFileOptions options_;
  std::map<std::string, Value> defaults_;
};

/// Widens `row` for the split's records.
Type infer_json_split(const FileSplit& split, const JsonFileOptions& options, RecordSampler sampler,
                      Type row) {
  // Making the quick reader costs as much as some records, so a type that keeps changing goes without.
  constexpr size_t kSteadyRecords = 4;
  std::optional<QuickJsonReader> quick;
  size_t steady = 0;
  JsonDocument document(options.syntax);
  const auto records = read_lines(split, options.framing);
  while (const std::optional<std::string_view> record = records->next()) {
    if (!sampler.takes_next() || (quick && is_text(*record) && quick->covers(*record))) continue;
    const JsonNode* root = parse_stored_json(*record, document);
    const Type before = row;
    if (!document.was_blank()) widen_json_row(row, root, options);
    steady = row == before ? steady + 1 : 0;
    if (steady == 0) quick.reset();
    if (steady == kSteadyRecords) quick.emplace(row, options);
  }
  return row;
}

class JsonFileEncoder final : public TextEncoder {
 public:
  JsonFileEncoder(const Schema& schema, const Options& options)
      : TextEncoder(".json", options),
        options_(read_json_options(options.given(), RecordUse::kWrite, options.settings())),
        lines_(Type::structure(schema), options_,
               line_separator_option(options).empty() ? "\n" : line_separator_option(options)) {
    check_json_encodable(Type::structure(schema));
  }

 private:
  void append_rows(const Batch& batch, std::string& out) const override { lines_.encode_lines(batch, out); }

  JsonOptions options_;
  JsonLineEncoder lines_;
};
}  // namespace

Schema infer_json_schema(const Storage& storage, std::span<const FileStatus> files, const Options& options) {
  const JsonFileOptions json(options, RecordUse::kInfer);
  if (json.variant_column) return {{*json.variant_column, TypeId::kVariant}};
  if (files.empty()) throw_no_schema("JSON");
  const RecordSampler sampler(options);
  std::mutex mutex;
  Type row = Type::structure({});
  visit_splits(storage, files, json.framing, options, [&](const FileSplit& split, size_t /*place*/) {
    std::unique_lock lock(mutex);
    const Type known = row;
    lock.unlock();
    const Type wider = infer_json_split(split, json, sampler, known);
    lock.lock();
    if (wider != known) row = merge_json_types(row, wider);
  });
  return settle_json_type(row, json).value_or(Type()).fields();
}

FileOpener make_json_opener(const RecordSchema& schema, const Options& options) {
  check_stored_types(schema.columns, "JSON",
                     [](const Type& type) { return is_document_type(type) && has_string_keys(type); });
  return record_opener(std::make_shared<JsonReading>(schema, options), schema.columns);
}

std::unique_ptr<FileEncoder> make_json_encoder(const Schema& schema, const Options& options) {
  check_stored_types(schema, "JSON", [](const Type& type) { return is_document_type(type); });
  return std::make_unique<JsonFileEncoder>(schema, options);
}
}  // namespace skiff
