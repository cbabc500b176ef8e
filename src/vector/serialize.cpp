#include "vector/serialize.h"

#include "vector/rearrange.h"

namespace skiff {
namespace {
struct VectorHeader {
  RowIndex size;
  Physical physical;
  bool has_validity;
};

size_t aligned_size(size_t bytes) { return (bytes + 15) / 16 * 16; }

void put_bytes(const void* data, size_t bytes, std::string& out) {
  out.append(static_cast<const char*>(data), bytes);
  out.resize(aligned_size(out.size()));
}

Buffer get_bytes(const Buffer& source, size_t& offset, size_t bytes) {
  return source.slice(std::exchange(offset, aligned_size(offset + bytes)), bytes);
}
}  // namespace

void serialize(const VectorPtr& vector, std::string& out) {
  const VectorPtr flat = flatten(vector);
  const VectorHeader header{flat->size, flat->physical, static_cast<bool>(flat->validity)};
  put_bytes(&header, sizeof(header), out);
  if (flat->validity) put_bytes(flat->validity.as(), Vector::validity_bytes(flat->size), out);
  put_bytes(flat->values.as(), flat->size * slot_bytes(flat->physical), out);
  for (RowIndex row = 0; flat->physical == Physical::kString && row < flat->size; ++row) {
    if (const StringView& text = flat->data<StringView>()[row]; !text.is_inline()) out += text.view();
  }
  out.resize(aligned_size(out.size()));
  for (const VectorPtr& child : flat->children) serialize(child, out);
}

VectorPtr deserialize(const Type& type, const Buffer& bytes, size_t& offset) {
  const VectorHeader header = *get_bytes(bytes, offset, sizeof(VectorHeader)).as<VectorHeader>();
  auto vector = make_flat(type, 0, header.physical);
  vector->size = header.size;
  if (header.has_validity) vector->validity = get_bytes(bytes, offset, Vector::validity_bytes(header.size));
  vector->values = get_bytes(bytes, offset, header.size * slot_bytes(header.physical));
  if (header.physical == Physical::kString) {
    for (StringView& text : std::span(vector->data<StringView>(), header.size)) {
      if (text.is_inline()) continue;
      text = StringView({bytes.as<char>() + offset, text.size()});
      offset += text.size();
    }
    offset = aligned_size(offset);
    auto heap = std::make_shared<StringHeap>();
    heap->hold(bytes);
    vector->heap = std::move(heap);
  } else if (header.physical == Physical::kList) {
    vector->children.push_back(deserialize(type.element(), bytes, offset));
  } else {
    for (const Field& field : type.fields())
      vector->children.push_back(deserialize(field.type, bytes, offset));
  }
  return vector;
}
}  // namespace skiff
