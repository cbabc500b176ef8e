#include "databases/text_cells.h"

#include "casts/cast.h"
#include "errors/str_cat.h"
#include "types/machine_zone.h"
#include "vector/rearrange.h"

namespace skiff::database {
namespace {
using enum TypeId;
using Conversion = std::function<VectorPtr(const VectorPtr& flat)>;

/// Casts from the first type through the others. As in Spark, a wall-clock time is in the machine's zone.
Conversion casting(std::vector<Type> types) {
  std::vector<Kernel> kernels;
  for (size_t i = 1; i < types.size(); ++i)
    kernels.push_back(
        make_cast_kernel(types[i - 1], types[i], CastMode::kAnsi, {.time_zone = machine_time_zone()}).kernel);
  return [types = std::move(types), kernels = std::move(kernels)](VectorPtr values) {
    for (size_t i = 0; i < kernels.size(); ++i)
      values = flatten(kernels[i]({{&values, 1}, values->size, types[i + 1]}));
    return values;
  };
}
}  // namespace

ResultColumn text_column(Field field, std::string quoted_name, Comparable comparable) {
  const Type type = field.type;
  DecodeCells decode = std::bind_front(cells_as_bytes, type);
  if (type.physical() != Physical::kString) {
    decode = [cast = casting(type.is(kBoolean) ? std::vector<Type>{kString, kInt, type}
                                               : std::vector<Type>{kString, type})](
                 std::span<const Cell> cells, const Buffer& owner) {
      return cast(cells_as_bytes(kString, cells, owner));
    };
  }
  return {std::move(field), std::move(quoted_name), std::move(decode), comparable};
}

WrittenColumn written_as_text(const Field& field, const std::map<TypeId, std::string>& own_type_names) {
  const Type& type = field.type;
  std::map<TypeId, std::string> names = own_type_names;
  names.insert({{kBoolean, "BIT(1)"},
                {kByte, "SMALLINT"},
                {kShort, "INTEGER"},
                {kInt, "INTEGER"},
                {kLong, "BIGINT"},
                {kFloat, "REAL"},
                {kDouble, "DOUBLE PRECISION"},
                {kDecimal, type.sql()},
                {kString, "TEXT"},
                {kBinary, "BLOB"},
                {kDate, "DATE"},
                {kTimestamp, "TIMESTAMP"},
                {kTimestampNtz, "TIMESTAMP"}});
  if (!names.contains(type.id())) throw_unwritable_type(field);
  Conversion prepare;
  if (type.physical() != Physical::kString)
    prepare = casting(type.is(kBoolean) ? std::vector<Type>{type, kInt, kString}
                                        : std::vector<Type>{type, kString});
  return {names.at(type.id()), prepare, add_bytes_cell, type.id()};
}

void for_each_row(const Buffer& rows, const std::function<void(std::span<const Cell>)>& take) {
  std::vector<Cell> cells;
  for (CellCursor in(rows); !in.at_end(); take(cells)) {
    cells.resize(in.number<int16_t>());
    for (Cell& cell : cells) cell = in.cell();
  }
}

std::string insert_statement(const std::string& table, const std::vector<std::string>& columns) {
  return str_cat("INSERT INTO ", table, " (", str_join(columns, ", ", std::identity()), ") VALUES ");
}

std::string row_of_parameters(size_t count) {
  return str_cat('(', str_join(std::string(count, '?'), ", ", std::identity()), ')');
}

std::string between_marks(std::string_view text, char mark) {
  std::string out(1, mark);
  for (const char letter : text) out.append(letter == mark ? 2 : 1, letter);
  return out + mark;
}
}  // namespace skiff::database
