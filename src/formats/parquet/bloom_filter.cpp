#include "formats/parquet/bloom_filter.h"

#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <parquet/bloom_filter.h>
#include <parquet/properties.h>
#include <xxhash.h>

#include "errors/spark_error.h"
#include "formats/parquet/thrift.h"
#include "types/real_text.h"

namespace skiff::parquet {
namespace {
using BloomFilter = ::parquet::BlockSplitBloomFilter;

/// The header states the size of the bits that follow it.
Buffer read_stored_filter(const InputFile& file, uint64_t offset) {
  constexpr uint64_t kMostHeaderBytes = 256;
  require(offset < file.status().size, "a Bloom filter lies beyond the end of the file");
  const Buffer header = file.read(offset, std::min(kMostHeaderBytes, file.status().size - offset));
  ByteCursor in(header);
  int64_t bytes = 0;
  read_thrift_struct(in, [&](int64_t id, Wire wire) {
    if (field_key(id, wire) != field_key(1, Wire::kI32)) return false;
    bytes = in.zigzag();
    return true;
  });
  require(bytes > 0 && bytes <= BloomFilter::kMaximumBloomFilterBytes, "a Bloom filter has a bad size");
  return file.read(offset, header.size() - in.left() + bytes);
}
}  // namespace

std::optional<BloomSizing> bloom_filter_option(const Options& options, const std::string& path) {
  // As with all of Hadoop's keys, an option or a setting gives each.
  const std::string all = "parquet.bloom.filter.enabled";
  const std::string own = str_cat(all, '#', path);
  const std::string distinct = "parquet.bloom.filter.expected.ndv#" + path;
  const std::string chance = "parquet.bloom.filter.fpp#" + path;
  const std::string most = "parquet.bloom.filter.max.bytes";
  if (!options.flag({own, own}, options.text({distinct, distinct}) || options.flag({all, all}, false)))
    return std::nullopt;
  BloomSizing sizing;
  sizing.distinct_values = options.number({distinct, distinct}, 0);
  sizing.most_bytes = options.number({most, most}, sizing.most_bytes);
  if (const auto text = options.text({chance, chance}))
    sizing.false_positives = parse_double(*text).value_or(0);
  if (sizing.false_positives > 0 && sizing.false_positives < 1) return sizing;
  throw SparkError(ErrorKind::kIllegalArgument, "",
                   str_cat("The option ", chance, " must lie between 0 and 1."));
}

std::string make_bloom_filter(const uint8_t* plain, size_t count, uint32_t width, const BloomSizing& sizing) {
  const int64_t wanted = BloomFilter::OptimalNumOfBytes(
      sizing.distinct_values > 0 ? sizing.distinct_values : count, sizing.false_positives);
  BloomFilter filter;
  filter.Init(static_cast<uint32_t>(std::clamp<int64_t>(sizing.most_bytes, 0, wanted)));
  for (size_t i = 0; i < count; ++i) {
    const uint32_t size = width != 0 ? width : load_unaligned<uint32_t>(std::exchange(plain, plain + 4));
    filter.InsertHash(XXH64(std::exchange(plain, plain + size), size, 0));
  }
  const auto stored = ::parquet::CreateOutputStream();
  filter.WriteTo(stored.get());
  return stored->Finish().ValueOrDie()->ToString();
}

bool may_hold_any(const InputFile& file, const ColumnChunk& chunk, const ColumnPlan& plan,
                  std::span<const Value> values) {
  // Only for these is a value equal to no other stored bytes than its own.
  const StoredType stored = plan.node->type.stored;
  const bool is_text = stored == StoredType::kByteArray && plan.type.physical() == Physical::kString;
  if (chunk.bloom_filter_offset == 0 || plan.conversion.apply || !plan.conversion.keeps_order ||
      (!is_text && stored != StoredType::kInt32 && stored != StoredType::kInt64))
    return true;
  const Buffer bytes = read_stored_filter(file, chunk.bloom_filter_offset);
  arrow::io::BufferReader in(std::make_shared<arrow::Buffer>(bytes.as(), bytes.size()));
  const BloomFilter filter = BloomFilter::Deserialize(::parquet::ReaderProperties(), &in);
  return std::ranges::any_of(values, [&](const Value& value) {
    if (is_text) return filter.FindHash(XXH64(value.bytes().data(), value.bytes().size(), 0));
    const int64_t number = value.as_long();
    return filter.FindHash(XXH64(&number, plan.node->type.width, 0));
  });
}
}  // namespace skiff::parquet
