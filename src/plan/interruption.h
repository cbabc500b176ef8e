#pragma once
#include <atomic>

namespace skiff {
/// While this lives, its thread's walks over plans and expressions throw OPERATION_CANCELED once `cancelled`
/// is set. Every pass of the parser, the analyzer and the optimizer is made of such walks.
class InterruptibleWalks {
 public:
  explicit InterruptibleWalks(const std::atomic<bool>& cancelled);
  InterruptibleWalks(const InterruptibleWalks&) = delete;
  ~InterruptibleWalks();

 private:
  const std::atomic<bool>* outer_;
};
}  // namespace skiff
