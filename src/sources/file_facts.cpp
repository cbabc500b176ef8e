#include "sources/file_facts.h"

#include "errors/spark_error.h"
#include "vector/builder.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
/// As java.net.URI writes a path, which leaves all beyond ASCII as it is.
std::string percent_encoded(std::string_view uri) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string encoded;
  for (const char letter : uri) {
    const auto byte = static_cast<uint8_t>(letter);
    if (byte > ' ' && byte != 0x7f && !std::string_view("\"#%<>?[\\]^`{|}").contains(letter)) {
      encoded += letter;
    } else {
      encoded += {'%', kDigits[byte / 16], kDigits[byte % 16]};
    }
  }
  return encoded;
}
}  // namespace

Schema file_fact_columns(bool has_row_index) {
  Schema parts{
      {"file_path", TypeId::kString, false},       {"file_name", TypeId::kString, false},
      {"file_size", TypeId::kLong, false},         {"file_block_start", TypeId::kLong, false},
      {"file_block_length", TypeId::kLong, false}, {"file_modification_time", TypeId::kTimestamp, false}};
  if (has_row_index) parts.push_back({"row_index", TypeId::kLong, false});
  return {{"_metadata", Type::structure(std::move(parts)), false},
          {"input_file_name()", TypeId::kString, false},
          {"input_file_block_start()", TypeId::kLong, false},
          {"input_file_block_length()", TypeId::kLong, false}};
}

VectorPtr file_fact(FileFact fact, const Type& type, const std::string& uri, const FileStatus& file,
                    FileBlock block, RowIndex rows, const VectorPtr& row_indexes) {
  if (fact == FileFact::kName) return constant_of(Value::of_string(percent_encoded(uri)), rows);
  if (fact != FileFact::kMetadata)
    return constant_of(Value::of_long(fact == FileFact::kBlockStart ? block.start : block.length), rows);
  const std::string path = percent_encoded(uri.starts_with("file:///") ? "file:" + file.path : uri);
  const MutableVectorPtr metadata = make_flat(type, rows);
  for (const std::string_view text : {std::string_view(path), file_name(path)})
    metadata->children.push_back(flatten(constant_of(Value::of_string(std::string(text)), rows)));
  const int64_t modified_micros = file.modified_nanos / 1'000'000 * 1000;
  for (const int64_t number : {static_cast<int64_t>(file.size), block.start, block.length, modified_micros}) {
    const MutableVectorPtr part = make_flat(type.fields()[metadata->children.size()].type, rows);
    std::fill_n(part->data<int64_t>(), rows, number);
    metadata->children.push_back(part);
  }
  if (row_indexes) metadata->children.push_back(row_indexes);
  return metadata;
}
}  // namespace skiff
