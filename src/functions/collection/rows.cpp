#include "functions/collection/rows.h"

namespace skiff {
bool List::has_null() const {
  for (int64_t i = 0; i < size(); ++i) {
    if ((*this)[i].is_null()) return true;
  }
  return false;
}

void append_or_null(VectorBuilder& out, const List& list, int64_t index) {
  if (index < 0 || index >= list.size()) return out.append_null();
  append(out, list[index]);
}

ScalarFunction bind_rows(const CallSite& call, std::vector<Type> parameters, Type type, RowFunction function,
                         Trait traits) {
  const bool sees_nulls = (traits & kSeesNulls) != 0;
  auto kernel = [function = std::move(function), sees_nulls](const KernelCall& batch) -> VectorPtr {
    Vector wanted;
    if (!sees_nulls) wanted.validity = joint_validity(batch);
    VectorBuilder out(batch.type, batch.rows);
    for (RowIndex row = 0; row < batch.rows; ++row) {
      if (wanted.is_null(row)) {
        out.append_null();
      } else {
        function({batch.arguments, row}, out);
      }
    }
    return out.finish();
  };
  return bind_scalar(call, std::move(parameters), std::move(type), std::move(kernel), traits);
}

Type array_type(const CallSite& call, size_t index) {
  const Type& type = type_of(call, index);
  if (type.is(TypeId::kNull)) return Type::array(type);
  if (!type.is(TypeId::kArray)) throw_unexpected_type(call, index, "ARRAY");
  return type;
}

Type map_type(const CallSite& call, size_t index) {
  const Type& type = type_of(call, index);
  if (type.is(TypeId::kNull)) return Type::map(type, type);
  if (!type.is(TypeId::kMap)) throw_unexpected_type(call, index, "MAP");
  return type;
}

void throw_bad_index(std::string_view condition, int64_t index, size_t size) {
  throw SparkError(ErrorKind::kArrayIndexOutOfBounds, condition,
                   str_cat("The index ", index, " is outside ", size,
                           " elements. `get` and `try_element_at` give NULL for that."),
                   {{"indexValue", str_cat(index)}, {"arraySize", str_cat(size)}});
}

void check_result_size(std::string_view function, Int128 size) {
  constexpr int64_t kLimit = int64_t{1} << 28;
  if (size <= kLimit) return;
  throw SparkError(
      ErrorKind::kRuntime, "COLLECTION_SIZE_LIMIT_EXCEEDED.FUNCTION",
      str_cat('`', function, "` would make a value of more than ", kLimit, " elements or bytes."));
}
}  // namespace skiff
