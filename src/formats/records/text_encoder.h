#pragma once
#include "formats/file_format.h"
#include "formats/records/compression.h"

namespace skiff {
/// An encoder of files that are their chunks' bytes, between a head and a tail.
class JoiningEncoder : public FileEncoder {
 public:
  size_t chunk_bytes() const final { return 1 << 20; }
  std::unique_ptr<Writer::Chunk> encode(std::span<const Batch> batches) const final;
  std::unique_ptr<FileSink> start(std::unique_ptr<OutputFile> file) const final;

 protected:
  /// The columns are flat and wide.
  virtual void append_rows(const Batch& batch, std::string& out) const = 0;
  /// A chunk's stored bytes, from those of its rows.
  virtual std::string pack(std::string bytes, size_t rows) const = 0;
  virtual std::string stored_head() const = 0;
  /// A format that has one leaves a file without rows empty.
  virtual std::string stored_tail() const { return ""; }
};

/// Adds the options `encoding` and `compression`.
class TextEncoder : public JoiningEncoder {
 public:
  std::string extension() const final;

 protected:
  TextEncoder(std::string extension, const Options& options);
  virtual std::string head() const { return ""; }
  virtual std::string tail() const { return ""; }

 private:
  std::string pack(std::string bytes, size_t rows) const final;
  std::string stored_head() const final;
  std::string stored_tail() const final;

  std::string extension_;
  std::string charset_;
  StreamCodec codec_;
};
}  // namespace skiff
