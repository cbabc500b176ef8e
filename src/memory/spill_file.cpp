#include "memory/spill_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "errors/spark_error.h"

namespace skiff {
class SpillFile {
 public:
  explicit SpillFile(std::string folder) : folder_(std::move(folder)) {
    std::string path = folder_ + "/skiff-spill-XXXXXX";
    descriptor_ = ::mkostemp(path.data(), O_CLOEXEC);
    if (descriptor_ < 0) fail("create");
    ::unlink(path.c_str());
  }
  SpillFile(const SpillFile&) = delete;
  ~SpillFile() { ::close(descriptor_); }

  size_t size() const { return size_; }

  /// Returns where the bytes went.
  size_t append(const Buffer& bytes) {
    for (size_t done = 0; done < bytes.size();) {
      const ssize_t written =
          ::pwrite(descriptor_, bytes.as() + done, bytes.size() - done, static_cast<off_t>(size_ + done));
      if (written <= 0) fail("write");
      done += static_cast<size_t>(written);
    }
    return std::exchange(size_, size_ + bytes.size());
  }

  Buffer read(size_t offset, size_t size) const {
    Buffer bytes(size);
    for (size_t done = 0; done < size;) {
      const ssize_t got =
          ::pread(descriptor_, bytes.as() + done, size - done, static_cast<off_t>(offset + done));
      if (got <= 0) fail("read");
      done += static_cast<size_t>(got);
    }
    return bytes;
  }

 private:
  [[noreturn]] void fail(std::string_view action) const {
    throw SparkError(ErrorKind::kSpark, "SPILL_OUT_OF_MEMORY",
                     str_cat("Cannot ", action, " a spill file in ", folder_, ": ",
                             std::generic_category().message(errno), '.'));
  }

  std::string folder_;
  int descriptor_;
  size_t size_ = 0;
};

Buffer SpilledBytes::read() const { return file->read(offset, size); }

SpilledBytes SpillFiles::write(const Buffer& bytes) {
  // Files grow with the total, which keeps them few.
  constexpr size_t kLeastFileBytes = size_t{64} << 20;
  constexpr size_t kShareOfTotal = 32;
  std::shared_ptr<SpillFile> file;
  {
    const std::scoped_lock lock(mutex_);
    for (; !file && !idle_.empty(); idle_.pop_back()) file = idle_.back().lock();
  }
  if (!file) file = std::make_shared<SpillFile>(folder_);
  const size_t offset = file->append(bytes);
  const std::scoped_lock lock(mutex_);
  written_ += bytes.size();
  if (file->size() < std::max(kLeastFileBytes, written_ / kShareOfTotal)) idle_.push_back(file);
  return {std::move(file), offset, bytes.size()};
}
}  // namespace skiff
