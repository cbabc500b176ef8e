#include "session/session.h"

#include "catalog/table_files.h"
#include "session/known_settings.h"

namespace skiff {
namespace {
RuntimeOptions with_warehouse(RuntimeOptions options) {
  std::string& warehouse = options.settings.emplace(kWarehouseKey, "spark-warehouse").first->second;
  warehouse = location_uri(locate(warehouse).path);
  return options;
}
}  // namespace

Runtime::Runtime(RuntimeOptions given)
    : options(with_warehouse(std::move(given))),
      engine(options.threads, options.memory_limit_bytes, options.spill_folder),
      metastore(locate(options.settings.find(kWarehouseKey)->second).path) {}
}  // namespace skiff
