#pragma once
#include <functional>

namespace skiff {
/// While this lives, its thread's walks over plans and expressions call `check` every few thousand nodes, and
/// end with what that throws. Every pass of the parser, the analyzer and the optimizer is made of such walks.
class InterruptibleWalks {
 public:
  static constexpr unsigned kStepsPerCheck = 1 << 13;

  explicit InterruptibleWalks(std::function<void()> check);
  InterruptibleWalks(const InterruptibleWalks&) = delete;
  ~InterruptibleWalks();

  /// For a walk to call at each node.
  static void step();

 private:
  std::function<void()> check_;
  InterruptibleWalks* outer_;
  unsigned steps_ = 0;
};
}  // namespace skiff
