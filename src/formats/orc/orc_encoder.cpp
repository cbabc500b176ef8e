#include <orc/OrcFile.hh>
#include <unordered_map>

#include "errors/spark_error.h"
#include "formats/julian_calendar.h"
#include "formats/orc/orc_format.h"
#include "formats/orc/orc_types.h"
#include "types/calendar.h"
#include "vector/dispatch.h"
#include "vector/rearrange.h"

namespace skiff::orc {
namespace {
using StoredBatch = ::orc::ColumnVectorBatch;
constexpr size_t kChunkBytes = 8 << 20;

struct NamedCodec {
  std::string_view name;
  ::orc::CompressionKind kind;
  std::string_view extension;
};
constexpr auto kOrcCodecs = std::to_array<NamedCodec>({
    {"zstd", ::orc::CompressionKind_ZSTD, ".zstd"},
    {"none", ::orc::CompressionKind_NONE, ""},
    {"uncompressed", ::orc::CompressionKind_NONE, ""},
    {"snappy", ::orc::CompressionKind_SNAPPY, ".snappy"},
    {"zlib", ::orc::CompressionKind_ZLIB, ".zlib"},
    {"lz4", ::orc::CompressionKind_LZ4, ".lz4"},
});

/// Batches for the library. Their strings point into `held`.
struct ExportedRows final : Writer::Chunk {
  std::vector<std::unique_ptr<StoredBatch>> batches;
  std::vector<VectorPtr> held;

  void fill(const VectorPtr& vector, StoredBatch& out);

 private:
  template <class Slot, class Typed>
  static void copy_numbers(const Vector& flat, StoredBatch& out) {
    std::copy_n(flat.data<Slot>(), flat.size, dynamic_cast<Typed&>(out).data.data());
  }
  static void fill_leaf(const Vector& flat, StoredBatch& out);

  /// The elements of all lists, end to end.
  static VectorPtr fill_offsets(const Vector& flat, int64_t* offsets) {
    std::vector<RowIndex> elements;
    for (RowIndex row = 0; row < flat.size; ++row) {
      offsets[row] = std::ssize(elements);
      const ListRange range = flat.is_null(row) ? ListRange{} : flat.data<ListRange>()[row];
      for (RowIndex i = 0; i < range.size; ++i) elements.push_back(range.offset + i);
    }
    offsets[flat.size] = std::ssize(elements);
    return take(*flat.children[0], elements);
  }
};

void ExportedRows::fill(const VectorPtr& vector, StoredBatch& out) {
  const Vector& flat = *held.emplace_back(flatten_wide(vector));
  out.resize(flat.size);
  out.numElements = flat.size;
  out.hasNulls = flat.may_have_nulls();
  char* present = out.notNull.data();
  for (RowIndex row = 0; row < flat.size; ++row) present[row] = static_cast<char>(!flat.is_null(row));
  if (auto* structs = dynamic_cast<::orc::StructVectorBatch*>(&out)) {
    for (size_t i = 0; i < flat.children.size(); ++i) fill(flat.children[i], *structs->fields[i]);
  } else if (auto* lists = dynamic_cast<::orc::ListVectorBatch*>(&out)) {
    fill(fill_offsets(flat, lists->offsets.data()), *lists->elements);
  } else if (auto* maps = dynamic_cast<::orc::MapVectorBatch*>(&out)) {
    const VectorPtr entries = fill_offsets(flat, maps->offsets.data());
    fill(entries->children[0], *maps->keys);
    fill(entries->children[1], *maps->elements);
  } else {
    fill_leaf(flat, out);
  }
}

void ExportedRows::fill_leaf(const Vector& flat, StoredBatch& out) {
  if (auto* strings = dynamic_cast<::orc::StringVectorBatch*>(&out)) {
    for (RowIndex row = 0; row < flat.size; ++row) {
      const StringView& text = flat.data<StringView>()[row];
      // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the library only reads it.
      strings->data[row] = const_cast<char*>(text.data());
      strings->length[row] = text.size();
    }
  } else if (auto* times = dynamic_cast<::orc::TimestampVectorBatch*>(&out)) {
    for (RowIndex row = 0; row < flat.size; ++row) {
      const int64_t micros =
          flat.is_null(row) ? 0 : instant_to_julian(flat.data<int64_t>()[row], TimeZone::utc());
      times->data[row] = floor_div(micros, kMicrosPerSecond);
      times->nanoseconds[row] = floor_mod(micros, kMicrosPerSecond) * 1000;
    }
  } else if (auto* narrow = dynamic_cast<::orc::Decimal64VectorBatch*>(&out)) {
    narrow->scale = flat.type.scale();
    std::copy_n(flat.data<int64_t>(), flat.size, narrow->values.data());
  } else if (auto* wide = dynamic_cast<::orc::Decimal128VectorBatch*>(&out)) {
    wide->scale = flat.type.scale();
    for (RowIndex row = 0; row < flat.size; ++row) {
      const Int128 value = flat.data<Int128>()[row];
      wide->values[row] = ::orc::Int128(static_cast<int64_t>(value >> 64), static_cast<uint64_t>(value));
    }
  } else if (flat.type.is(TypeId::kDate)) {
    // The library states no calendar, which means the Julian one for old days.
    std::transform(flat.data<int32_t>(), flat.data<int32_t>() + flat.size,
                   dynamic_cast<::orc::LongVectorBatch&>(out).data.data(), day_to_julian);
  } else if (flat.physical == Physical::kFloat) {
    copy_numbers<float, ::orc::DoubleVectorBatch>(flat, out);
  } else if (flat.physical == Physical::kDouble) {
    copy_numbers<double, ::orc::DoubleVectorBatch>(flat, out);
  } else {
    dispatch_integer(flat.physical,
                     [&]<class Slot>() { copy_numbers<Slot, ::orc::LongVectorBatch>(flat, out); });
  }
}

/// Gathers the library's many small writes.
class GatheredOutput final : public ::orc::OutputStream {
 public:
  explicit GatheredOutput(std::unique_ptr<OutputFile> file) : file_(std::move(file)) {}

  uint64_t getLength() const override { return length_; }
  uint64_t getNaturalWriteSize() const override { return kGatheredBytes; }
  const std::string& getName() const override { return name_; }
  void write(const void* bytes, size_t length) override {
    gathered_.append_range(std::span(static_cast<const uint8_t*>(bytes), length));
    length_ += length;
    if (gathered_.size() >= kGatheredBytes) flush();
  }
  void flush() override { file_->write(std::exchange(gathered_, {})); }
  void close() override {
    flush();
    file_->close();
  }

 private:
  static constexpr size_t kGatheredBytes = 1 << 18;
  std::unique_ptr<OutputFile> file_;
  std::string name_ = "ORC file";
  std::vector<uint8_t> gathered_;
  uint64_t length_ = 0;
};

/// Tells how much one writer holds.
class CountingPool final : public ::orc::MemoryPool {
 public:
  char* malloc(uint64_t size) override {
    Buffer buffer(size);
    bytes_ += size;
    return buffers_.emplace(buffer.as<char>(), buffer).first->first;
  }
  void free(char* data) override {
    if (const auto buffer = buffers_.extract(data)) bytes_ -= buffer.mapped().size();
  }
  size_t bytes() const { return bytes_; }

 private:
  std::unordered_map<char*, Buffer> buffers_;
  size_t bytes_ = 0;
};

class OrcSink final : public FileSink {
 public:
  OrcSink(const ::orc::Type& type, ::orc::WriterOptions options, std::unique_ptr<OutputFile> file)
      : output_(std::move(file)),
        writer_(::orc::createWriter(type, &output_, options.setMemoryPool(&pool_))) {
    writer_->addUserMetadata("org.apache.spark.version", "4.2.0");
  }

  void append(std::unique_ptr<Writer::Chunk> chunk) override {
    for (const auto& batch : dynamic_cast<ExportedRows&>(*chunk).batches) writer_->add(*batch);
  }
  size_t held_bytes() const override { return pool_.bytes(); }
  void finish() override { writer_->close(); }

 private:
  CountingPool pool_;
  GatheredOutput output_;
  std::unique_ptr<::orc::Writer> writer_;
};

class OrcEncoder final : public FileEncoder {
 public:
  OrcEncoder(const Schema& schema, const NamedCodec& codec, const Options& options)
      : type_(stored_type(schema)), codec_(&codec) {
    const auto number = [&](std::string_view name, int64_t otherwise) {
      return std::max<int64_t>(options.number({name, name}, otherwise), 1);
    };
    options_.setCompression(codec.kind)
        .setCompressionStrategy(::orc::CompressionStrategy_SPEED)
        .setStripeSize(number("orc.stripe.size", 16 << 20))
        .setDictionaryKeySizeThreshold(0.8);
    // The library numbers the columns when first asked, which is not safe on several threads.
    type_->getMaximumColumnId();
    std::set<uint64_t> filtered;
    const std::string names = str_cat(',', options.text({"orc.bloom.filter.columns"}).value_or(""), ',');
    for (size_t i = 0; i < schema.size(); ++i) {
      if (names.contains(str_cat(',', schema[i].name, ',')) && !schema[i].type.is_nested())
        filtered.insert(type_->getSubtype(i)->getColumnId());
    }
    options_.setColumnsUseBloomFilter(filtered);
  }

  std::string extension() const override { return str_cat(codec_->extension, ".orc"); }
  size_t chunk_bytes() const override { return kChunkBytes; }

  std::unique_ptr<Writer::Chunk> encode(std::span<const Batch> batches) const override {
    auto chunk = std::make_unique<ExportedRows>();
    for (const Batch& batch : batches) {
      StoredBatch& rows =
          *chunk->batches.emplace_back(type_->createRowBatch(batch.rows, *::orc::getDefaultPool()));
      rows.numElements = batch.rows;
      for (size_t i = 0; i < batch.columns.size(); ++i)
        chunk->fill(batch.columns[i], *dynamic_cast<::orc::StructVectorBatch&>(rows).fields[i]);
    }
    return chunk;
  }

  std::unique_ptr<FileSink> start(std::unique_ptr<OutputFile> file) const override {
    return std::make_unique<OrcSink>(*type_, options_, std::move(file));
  }

 private:
  std::unique_ptr<::orc::Type> type_;
  const NamedCodec* codec_;
  ::orc::WriterOptions options_;
};
}  // namespace

std::unique_ptr<FileEncoder> make_encoder(const Schema& schema, const Options& options) {
  options.refuse({"orc.encrypt", "orc.encrypt"});
  const std::string name = ascii_lower(
      options.text({"compression"})
          .value_or(options.text({"orc.compress", "spark.sql.orc.compression.codec"}).value_or("zstd")));
  if (const auto* codec = std::ranges::find(kOrcCodecs, name, &NamedCodec::name); codec != kOrcCodecs.end())
    return std::make_unique<OrcEncoder>(schema, *codec, options);
  throw SparkError(
      ErrorKind::kIllegalArgument, "CODEC_NOT_AVAILABLE.WITH_AVAILABLE_CODECS_SUGGESTION",
      str_cat("There is no codec \"", name, "\" for ORC. Choose from ",
              str_join(kOrcCodecs, ", ", [](const NamedCodec& codec) { return codec.name; }), '.'));
}
}  // namespace skiff::orc
