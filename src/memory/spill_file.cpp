#include "memory/spill_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

#include "errors/spark_error.h"

namespace skiff {
SpillFile::~SpillFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void SpillFile::fail(std::string_view action) const {
  throw SparkError(ErrorKind::kSpark, "SPILL_OUT_OF_MEMORY",
                   str_cat("Cannot ", action, " a spill file in ", folder_, ": ",
                           std::generic_category().message(errno), '.'));
}

size_t SpillFile::append(std::string_view bytes) {
  size_t offset = 0;
  {
    const std::scoped_lock lock(mutex_);
    if (descriptor_ < 0) {
      std::string path = folder_ + "/skiff-spill-XXXXXX";
      descriptor_ = ::mkostemp(path.data(), O_CLOEXEC);
      if (descriptor_ < 0) fail("create");
      ::unlink(path.c_str());
    }
    offset = std::exchange(size_, size_ + bytes.size());
  }
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t written =
        ::pwrite(descriptor_, bytes.data() + done, bytes.size() - done, static_cast<off_t>(offset + done));
    if (written <= 0) fail("write");
    done += static_cast<size_t>(written);
  }
  return offset;
}

Buffer SpillFile::read(size_t offset, size_t size) const {
  Buffer bytes(size);
  for (size_t done = 0; done < size;) {
    const ssize_t got =
        ::pread(descriptor_, bytes.as() + done, size - done, static_cast<off_t>(offset + done));
    if (got <= 0) fail("read");
    done += static_cast<size_t>(got);
  }
  return bytes;
}
}  // namespace skiff
