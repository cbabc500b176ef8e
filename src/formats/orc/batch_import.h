#pragma once
#include <functional>
#include <orc/Type.hh>

#include "types/sql_settings.h"
#include "vector/vector.h"

namespace skiff::orc {
/// Makes a flat vector of a batch's first rows. It keeps nothing of the batch.
using Importer = std::function<VectorPtr(const ::orc::ColumnVectorBatch& batch, RowIndex rows)>;

struct ImportRules {
  const SqlSettings* settings;
  bool is_julian;  ///< Whether the file counts old days in the Julian calendar.
};

/// Struct fields match by name, and other types are converted as in a `try_cast`. Numbers come in vectors of
/// their own width. Throws if there is no such conversion.
Importer make_importer(const ::orc::Type& stored, const Type& wanted, ImportRules rules);
/// The place of a struct's field. Throws if two have the name.
std::optional<uint64_t> find_field(const ::orc::Type& stored, const std::string& name, bool case_sensitive);
}  // namespace skiff::orc
