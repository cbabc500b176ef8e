#include "databases/row_bytes.h"

#include <stdexcept>

namespace skiff::database {
void RowBytes::reserve(size_t bytes) {
  const Buffer larger(bytes);
  if (size_ > 0) std::memcpy(larger.as(), buffer_.as(), size_);
  buffer_ = larger;
}

void throw_damaged_rows() { throw std::runtime_error("the database sent a damaged row"); }

VectorPtr cells_as_bytes(const Type& type, std::span<const Cell> cells, const Buffer& owner) {
  const MutableVectorPtr out = make_flat(type, static_cast<RowIndex>(cells.size()));
  for (RowIndex row = 0; row < out->size; ++row) {
    out->data<StringView>()[row] = StringView::padded(cells[row].data, std::max(cells[row].size, 0));
    if (cells[row].is_null()) out->set_null(row);
  }
  const auto heap = std::make_shared<StringHeap>();
  heap->hold(owner);
  out->heap = heap;
  return out;
}

void add_bytes_cell(const Vector& flat, RowIndex row, RowBytes& out) {
  out.add_cell(flat.data<StringView>()[row].view());
}
}  // namespace skiff::database
