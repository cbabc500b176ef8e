#include "storage/objects/upload_output.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <future>

namespace skiff {
namespace {
class UploadOutput final : public OutputFile {
 public:
  explicit UploadOutput(std::shared_ptr<Upload> upload) : upload_(std::move(upload)) {}

  void write(std::span<const uint8_t> bytes) override {
    while (!bytes.empty()) {
      const size_t taken = std::min(bytes.size(), part_bytes() - filled_);
      if (filled_ + taken > part_.size()) {
        // A partitioned write has many small files open.
        const Buffer larger(parts_ > 0 ? part_bytes() : std::min((filled_ + taken) * 2, part_bytes()));
        std::copy_n(part_.as(), filled_, larger.as());
        part_ = larger;
      }
      std::memcpy(part_.as() + filled_, bytes.data(), taken);
      filled_ += taken;
      bytes = bytes.subspan(taken);
      if (filled_ == part_bytes()) send();
    }
  }

  size_t held_bytes() const override { return part_.size() + (sending_.size() * part_bytes()); }

  void close() override {
    if (filled_ > 0 || parts_ == 0) send();
    wait_until(0);
    upload_->end_parts();
  }

 private:
  /// S3 takes 10,000 parts, which so hold some 300 GB.
  size_t part_bytes() const { return (size_t{6} << 20) * (1 + (parts_ / 1000)); }

  void wait_until(size_t sending) {
    for (; sending_.size() > sending; sending_.pop_front()) sending_.front().get();
  }

  void send() {
    wait_until(upload_->parallel_parts() - 1);
    Buffer part = part_ ? std::exchange(part_, {}).slice(0, std::exchange(filled_, 0)) : Buffer(0);
    sending_.push_back(
        std::async(std::launch::async, [this, number = parts_++, part = std::move(part)]() mutable {
          upload_->add_part(number, std::exchange(part, {}));
        }));
  }

  std::shared_ptr<Upload> upload_;
  Buffer part_;
  size_t filled_ = 0;
  int parts_ = 0;
  std::deque<std::future<void>> sending_;
};
}  // namespace

std::unique_ptr<OutputFile> upload_output(std::shared_ptr<Upload> upload) {
  return std::make_unique<UploadOutput>(std::move(upload));
}
}  // namespace skiff
