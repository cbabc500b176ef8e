#include "session/session.h"

#include <pwd.h>
#include <unistd.h>

#include <array>

#include "catalog/table_files.h"
#include "errors/spark_error.h"
#include "memory/memory_manager.h"
#include "session/known_settings.h"

namespace skiff {
namespace {
std::string process_user() {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> text{};
  getpwuid_r(geteuid(), &entry, text.data(), text.size(), &found);
  return found ? found->pw_name : std::to_string(geteuid());
}

RuntimeOptions with_warehouse(RuntimeOptions options) {
  std::string& warehouse = options.settings.emplace(kWarehouseKey, "spark-warehouse").first->second;
  if (is_remote(warehouse)) throw unsupported("a warehouse folder in an object store");
  warehouse = location_uri(locate(warehouse).path);
  return options;
}
}  // namespace

Runtime::Runtime(RuntimeOptions given)
    : options(with_warehouse(std::move(given))),
      user(process_user()),
      engine(options.threads, options.memory_limit_bytes, options.spill_folder),
      metastore(locate(options.settings.find(kWarehouseKey)->second).path) {
  if (!options.caches_pages) engine.memory().drop_page_cache();
}
}  // namespace skiff
