#pragma once
#include <atomic>
#include <memory>

#include "catalog/catalog.h"
#include "exec/engine.h"
#include "session/settings.h"
#include "udf/worker_pool.h"

namespace skiff {
struct RuntimeOptions {
  int threads = 1;
  int64_t memory_limit_bytes = 0;
  std::string spill_folder;
  bool caches_pages = true;
  SettingValues settings;  ///< What each session starts with.
};

/// What all sessions of a process share.
struct Runtime {
  explicit Runtime(RuntimeOptions given);

  const RuntimeOptions options;
  const std::string user;  ///< Whom the process runs as.
  Engine engine;
  PythonParent python;
  Metastore metastore;
  ViewStore global_views;
  /// Counts the statements that may have changed files, or that say another program has.
  std::atomic<int64_t> file_changes{0};
};

/// One user's settings and views. Many statements may use it at once; a copy is a clone.
struct Session {
  explicit Session(Runtime& shared)
      : runtime(shared),
        settings(shared.options.settings),
        catalog(shared.metastore, shared.global_views),
        python(shared.python, shared.options.spill_folder) {
    catalog.use_python_host(python);
  }
  Session(const Session& other)
      : runtime(other.runtime),
        settings(other.settings),
        catalog(other.catalog),
        created_tables(other.created_tables),
        python(other.python) {
    catalog.use_python_host(python);
  }

  Runtime& runtime;
  Settings settings;
  Catalog catalog;
  SessionObjects<bool> created_tables;  ///< The calls of `createTable` that have been carried out.
  WorkerPool python;
};
}  // namespace skiff
