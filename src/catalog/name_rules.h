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

class LocalNames;

/// What the names in a plan may stand for, besides its own columns and what is stored.
struct NameRules {
  Temporaries temporaries = Temporaries::kVisible;
  std::string defining{};              ///< The view or function that is being defined, which may not use itself.
  const LocalNames* locals = nullptr;  ///< A script's variables or a function's parameters.
};
}  // namespace skiff
