#include "formats/xml/xml_format.h"

#include <mutex>

#include "codecs/bad_records.h"
#include "codecs/json/inference.h"
#include "codecs/xml/decoder.h"
#include "codecs/xml/encoder.h"
#include "codecs/xml/inference.h"
#include "errors/spark_error.h"
#include "formats/records/charset.h"
#include "formats/records/record_file.h"
#include "formats/records/text_encoder.h"
#include "formats/xml/xml_rows.h"
#include "functions/xml/family.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
struct XmlFileOptions : XmlOptions {
  XmlFileOptions(const Options& options, RecordUse use)
      : XmlOptions(read_xml_options(options.given(), use, options.settings())),
        framing{charset_option(options), options.text({"lineSep"}) == kRowSeparator,
                std::string(kRowSeparator)},
        variant_column(options.text({"singleVariantColumn"})) {
    if (!options.text({"rowTag"}) && !framing.by_lines) {
      throw SparkError(ErrorKind::kAnalysis, "XML_ROW_TAG_MISSING",
                       "XML files need the option rowTag: the name of the element that is a row.");
    }
    if (row_tag.empty() || row_tag.starts_with('<') || row_tag.ends_with('>'))
      throw SparkError(ErrorKind::kIllegalArgument, "",
                       "The option rowTag must be a name, without brackets.");
  }

  std::unique_ptr<RecordSource> records(const FileSplit& split) const {
    return framing.by_lines ? read_lines(split, framing) : read_xml_rows({split, framing}, row_tag);
  }

  Framing framing;
  std::optional<std::string> variant_column;
};

class XmlReader final : public RowReader {
 public:
  XmlReader(const FileSplit& split, const XmlFileOptions& options, const Schema& columns)
      : RowReader(columns),
        split_(split),
        options_(options),
        records_(options.records(split)),
        reads_variant_(options.variant_column && !columns.empty()),
        decoder_(reads_variant_ ? Type(TypeId::kVariant) : row_type(), options) {}

  /// As in Spark, the text of a bad record is that of its whole file. The rows share one copy.
  VectorPtr read(size_t column, const Selection& rows) override {
    VectorPtr values = RowReader::read(column, rows);
    if (options_.framing.by_lines || row_type().fields()[column].name != options_.corrupt_column)
      return values;
    values = flatten(values);
    MutableVectorPtr texts = make_flat(values->type, rows.size);
    texts->validity = values->validity;
    for (RowIndex row = 0; row < rows.size; ++row) {
      if (!values->is_null(row) && !whole_file_) {
        RecordInput input(split_, options_.framing);
        input.read_all();
        whole_file_ = buffer_of(repaired_utf8(input.text()));
      }
      texts->data<StringView>()[row] = StringView(text_of(whole_file_));
    }
    auto heap = std::make_shared<StringHeap>();
    heap->hold(whole_file_);
    texts->heap = std::move(heap);
    return texts;
  }

 private:
  Outcome append_row(VectorBuilder& out) override {
    std::optional<std::string_view> record = records_->next();
    if (!record) return Outcome::kEnd;
    count_bytes(record->size());
    std::string repaired;
    if (!is_utf8(*record)) record = repaired = repaired_utf8(*record);
    const bool good = decoder_.decode(*record, reads_variant_ ? out.child(0) : out);
    if (reads_variant_) out.close_row();
    return good || !options_.drops_malformed ? Outcome::kRow : Outcome::kDroppedRow;
  }

  FileSplit split_;
  const XmlFileOptions& options_;
  Buffer whole_file_;
  std::unique_ptr<RecordSource> records_;
  bool reads_variant_;
  XmlDecoder decoder_;
};

class XmlFileReading final : public RecordReading {
 public:
  XmlFileReading(const Schema& schema, const Options& options) : options_(options, RecordUse::kRead) {
    find_corrupt_column(Type::structure(schema), options_);
    if (options_.variant_column) check_single_variant_column(schema, *options_.variant_column);
  }

  size_t count_splits(const FileStatus& status) const override {
    return skiff::count_splits(status, options_.framing);
  }
  void check_columns(const Schema& columns) const override { refuse_only_corrupt_column(columns, options_); }
  std::unique_ptr<SplitReader> open(const FileSplit& split, const Schema& columns) const override {
    return std::make_unique<XmlReader>(split, options_, columns);
  }

 private:
  XmlFileOptions options_;
};

Type infer_xml_split(const FileSplit& split, const XmlFileOptions& options, RecordSampler sampler) {
  Type row;
  const Type corrupt = Type::structure({{options.corrupt_column, TypeId::kString}});
  const auto records = options.records(split);
  while (const std::optional<std::string_view> record = records->next()) {
    if (!sampler.takes_next()) continue;
    const std::optional<Type> type = infer_xml_type(*record, options);
    if (!type && options.fail_fast) throw_malformed_record("XML", repaired_utf8(*record));
    if (type && *type != row) row = merge_xml_types(row, *type, options);
    if (!type && !options.drops_malformed) row = merge_xml_types(row, corrupt, options);
  }
  return row;
}

class XmlFileEncoder final : public TextEncoder {
 public:
  XmlFileEncoder(const Schema& schema, const Options& options)
      : TextEncoder(".xml", options),
        options_(options, RecordUse::kWrite),
        type_(Type::structure(schema)),
        root_(options.text({"rootTag"}).value_or("ROWS")),
        declaration_(
            options.text({"declaration"}).value_or(R"(version="1.0" encoding="UTF-8" standalone="yes")")) {}

 private:
  std::string line_break() const { return options_.indent.empty() ? "" : "\n"; }
  std::string head() const override {
    return str_cat(declaration_.empty() ? "" : str_cat("<?xml ", declaration_, "?>", line_break()), '<',
                   root_, '>');
  }
  std::string tail() const override {
    return str_cat(line_break(), "</", root_.substr(0, root_.find(' ')), ">");
  }
  void append_rows(const Batch& batch, std::string& out) const override {
    const Vector rows{
        .type = type_, .physical = Physical::kStruct, .size = batch.rows, .children = batch.columns};
    const bool variant =
        options_.variant_column && batch.columns.size() == 1 && batch.columns[0]->type.is(TypeId::kVariant);
    const Vector& source = variant ? *batch.columns[0] : rows;
    for (RowIndex row = 0; row < batch.rows; ++row)
      encode_xml(value_at(source, row), source.type, options_, out, 1);
  }

  XmlFileOptions options_;
  Type type_;
  std::string root_;
  std::string declaration_;
};
}  // namespace

Schema infer_xml_schema(const Storage& storage, std::span<const FileStatus> files, const Options& options) {
  const XmlFileOptions xml(options, RecordUse::kInfer);
  if (xml.variant_column) return {{*xml.variant_column, TypeId::kVariant}};
  if (files.empty()) throw_no_schema("XML");
  const RecordSampler sampler(options);
  std::mutex mutex;
  std::map<size_t, Type> parts;
  visit_splits(storage, files, xml.framing, options, [&](const FileSplit& split, size_t place) {
    const Type part = infer_xml_split(split, xml, sampler);
    const std::scoped_lock lock(mutex);
    parts[place] = !parts.empty() && parts.begin()->second == part ? parts.begin()->second : part;
  });
  Type row;
  for (const auto& [place, part] : parts) row = merge_xml_types(row, part, xml);
  return settle_json_type(row, {}).value_or(Type()).fields();
}

FileOpener make_xml_opener(const RecordSchema& schema, const Options& options) {
  check_stored_types(schema.columns, "XML",
                     [](const Type& type) { return is_document_type(type) && has_string_keys(type); });
  if (!schema.defaults.empty()) throw unsupported("columns with defaults in XML tables");
  return record_opener(std::make_shared<XmlFileReading>(schema.columns, options), schema.columns);
}

std::unique_ptr<FileEncoder> make_xml_encoder(const Schema& schema, const Options& options) {
  check_stored_types(schema, "XML", [](const Type& type) { return is_document_type(type); });
  return std::make_unique<XmlFileEncoder>(schema, options);
}
}  // namespace skiff
