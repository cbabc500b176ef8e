#pragma once
#include <cstdint>
#include <string>

namespace skiff {
/// Whether a statement may use the session's views, functions and variables.
enum class Temporaries : uint8_t {
  kVisible,
  kHidden,   ///< As from within a stored view.
  kRefused,  ///< As while a stored view is being defined.
};

struct LocalNames;

/// What the names in a plan may stand for, besides its own columns and what is stored.
struct NameRules {
  Temporaries temporaries = Temporaries::kVisible;
  std::string defining{};        ///< The view that is being defined, which may not use itself.
  LocalNames* locals = nullptr;  ///< A script's variables or a function's parameters.
  bool* reads_data = nullptr;    ///< Gets set if a table or a view is read.
  int depth = 0;                 ///< Of EXECUTE IMMEDIATE.
};
}  // namespace skiff
