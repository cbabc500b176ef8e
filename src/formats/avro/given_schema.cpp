#include "formats/avro/given_schema.h"

#include "formats/read_failure.h"
#include "storage/storage.h"

namespace skiff {
std::optional<std::string> given_avro_schema(const Options& options) {
  const std::optional<std::string> url = options.text({"avroSchemaUrl"});
  if (auto json = options.text({"avroSchema"}); json || !url) return json;
  const Location place = locate(*url, options.settings().overrides, options.given());
  try {
    const std::unique_ptr<InputFile> file = place.storage->open(place.path);
    const Buffer bytes = file->read(0, file->status().size);
    return std::string(bytes.as<char>(), bytes.size());
  } catch (...) {
    rethrow_naming_file(place.storage->uri(place.path));
  }
}
}  // namespace skiff
