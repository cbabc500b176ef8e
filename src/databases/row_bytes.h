#pragma once
#include <bit>
#include <functional>
#include <span>

#include "memory/unaligned.h"
#include "vector/vector.h"

// Rows on their way to or from any database, laid out as PostgreSQL's binary COPY has them: a row is its
// number of cells in 16 bits, and a cell is its size in 32, or -1 for null, and then its bytes. Numbers are
// big-endian.
namespace skiff::database {
template <class T>
T load_big_endian(const char* bytes) {
  return std::byteswap(load_unaligned<T>(bytes));
}

class RowBytes {
 public:
  size_t size() const { return size_; }
  Buffer bytes() const { return buffer_.slice(0, size_); }

  char* extend(size_t bytes) {
    if (size_ + bytes > buffer_.size()) reserve((size_ + bytes) * 2);
    return buffer_.as<char>() + std::exchange(size_, size_ + bytes);
  }
  void reserve(size_t bytes);
  void append(std::string_view bytes) { bytes.copy(extend(bytes.size()), bytes.size()); }
  template <class T>
  void put(T number) {
    number = std::byteswap(number);
    std::memcpy(extend(sizeof number), &number, sizeof number);
  }

  void begin_row(size_t cells) { put(static_cast<int16_t>(cells)); }
  void add_null() { put(int32_t{-1}); }
  void add_cell(std::string_view bytes) {
    put(static_cast<int32_t>(bytes.size()));
    append(bytes);
  }
  /// For a cell that is written in steps. Give the result to `end_cell`.
  size_t begin_cell() { return add_null(), size_; }
  void end_cell(size_t start) {
    const auto bytes = std::byteswap(static_cast<int32_t>(size_ - start));
    std::memcpy(buffer_.as() + start - sizeof bytes, &bytes, sizeof bytes);
  }

 private:
  Buffer buffer_;
  size_t size_ = 0;
};

struct Cell {
  const char* data;
  int32_t size;  ///< Negative for null.

  bool is_null() const { return size < 0; }
  std::string_view text() const { return {data, static_cast<size_t>(std::max(size, 0))}; }
};

[[noreturn]] void throw_damaged_rows();

/// Takes numbers and cells off the front of some bytes, and throws if they end too soon.
class CellCursor {
 public:
  explicit CellCursor(std::string_view bytes) : rest_(bytes) {}
  explicit CellCursor(const Buffer& bytes) : rest_(bytes.as<char>(), bytes.size()) {}

  bool at_end() const { return rest_.empty(); }
  template <class T>
  T number() {
    return load_big_endian<T>(take(sizeof(T)));
  }
  Cell cell() {
    const auto size = number<int32_t>();
    return {take(std::max(size, 0)), size};
  }

 private:
  const char* take(size_t bytes) {
    if (bytes > rest_.size()) throw_damaged_rows();
    const char* start = rest_.data();
    rest_.remove_prefix(bytes);
    return start;
  }

  std::string_view rest_;
};

/// Makes a flat vector of one column's cells, which lie in `owner`.
using DecodeCells = std::function<VectorPtr(std::span<const Cell> cells, const Buffer& owner)>;
/// Strings or binary values, which are not copied.
VectorPtr cells_as_bytes(const Type& type, std::span<const Cell> cells, const Buffer& owner);

/// Adds the cell for a row of a flat vector, which is not null.
using EncodeCell = std::function<void(const Vector& flat, RowIndex row, RowBytes& out)>;
void add_bytes_cell(const Vector& flat, RowIndex row, RowBytes& out);
}  // namespace skiff::database
