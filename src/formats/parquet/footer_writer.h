#pragma once
#include "formats/parquet/footer_parts.h"
#include "formats/parquet/leaf_encoder.h"

namespace parquet {
class SchemaDescriptor;
}

namespace skiff::parquet {
/// What the footers of all files of one write have in common.
struct FooterTemplate {
  FooterTemplate(const ::parquet::SchemaDescriptor& schema,
                 const std::map<std::string, std::string>& properties, Compression codec);

  struct Leaf {
    int stored_type;
    std::vector<std::string> path;
  };

  Compression compression;
  std::vector<Leaf> leaves;
  Buffer empty_footer;
  FooterFrame frame;  ///< Of `empty_footer`.
};

/// One file's footer, held in its stored form.
class FooterWriter {
 public:
  /// The template outlives it.
  explicit FooterWriter(const FooterTemplate& common) : common_(&common) {}

  /// The chunks lie end to end from `offset`, and then their Bloom filters.
  void add_row_group(int64_t rows, std::span<const EncodedChunk> chunks, int64_t offset);
  size_t held_bytes() const { return groups_.size(); }
  void write(ByteSink& out) const;

 private:
  const FooterTemplate* common_;
  ByteSink groups_;
  size_t group_count_ = 0;
  int64_t rows_ = 0;
};
}  // namespace skiff::parquet
