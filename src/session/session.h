#pragma once
#include <memory>

#include "catalog/catalog.h"
#include "exec/engine.h"
#include "session/settings.h"

namespace skiff {
struct RuntimeOptions {
  int threads = 1;
  int64_t memory_limit_bytes = 0;
  std::string spill_folder;
  SettingValues settings;  ///< What each session starts with.
};

/// What all sessions of a process share.
struct Runtime {
  explicit Runtime(RuntimeOptions given)
      : options(std::move(given)),
        engine(options.threads, options.memory_limit_bytes, options.spill_folder) {}

  const RuntimeOptions options;
  Engine engine;
  const std::shared_ptr<ViewStore> global_views = std::make_shared<ViewStore>();
};

/// One user's settings and views. Many statements may use it at once; a copy is a clone.
struct Session {
  explicit Session(Runtime& shared)
      : runtime(shared), settings(shared.options.settings), catalog(shared.global_views) {}

  Runtime& runtime;
  Settings settings;
  Catalog catalog;
};
}  // namespace skiff
