#include "plan/interruption.h"

#include <utility>

namespace skiff {
namespace {
thread_local InterruptibleWalks* innermost = nullptr;
}  // namespace

InterruptibleWalks::InterruptibleWalks(std::function<void()> check)
    : check_(std::move(check)), outer_(std::exchange(innermost, this)) {}

InterruptibleWalks::~InterruptibleWalks() { innermost = outer_; }

void InterruptibleWalks::step() {
  if (innermost && ++innermost->steps_ % kStepsPerCheck == 0) innermost->check_();
}
}  // namespace skiff
