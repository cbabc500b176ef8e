#pragma once
#include "formats/records/record_input.h"

// Avro's object container files. What is damaged throws std::runtime_error.
namespace skiff {
inline constexpr std::string_view kAvroMagic = "Obj\x01";
inline constexpr size_t kAvroSyncBytes = 16;

struct AvroHeader {
  std::map<std::string, std::string> metadata;
  std::string sync;
  uint64_t size = 0;
};
AvroHeader read_avro_header(const InputFile& file);

struct AvroBlock {
  int64_t rows;
  Buffer bytes;  ///< Decompressed.
};

/// The blocks of a split: those whose preceding sync marker begins in it.
class AvroBlocks {
 public:
  explicit AvroBlocks(const FileSplit& split);
  const AvroHeader& header() const { return header_; }
  std::optional<AvroBlock> next();

 private:
  std::unique_ptr<InputFile> file_;
  AvroHeader header_;
  uint64_t next_ = 0;  ///< Just after a marker.
  uint64_t end_ = 0;
};

/// `codec` is one of Avro's names for them.
std::string compress_avro_block(std::string bytes, std::string_view codec);
}  // namespace skiff
