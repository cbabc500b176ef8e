#pragma once
#include "formats/parquet/footer.h"

namespace parquet {
class SchemaDescriptor;
}

namespace skiff::parquet {
/// The file's fields as a struct.
SchemaNode make_schema_tree(const ::parquet::SchemaDescriptor& schema);
}  // namespace skiff::parquet
