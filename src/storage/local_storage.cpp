#include "storage/local_storage.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "storage/parallel_calls.h"

namespace skiff {
namespace {
[[noreturn]] void fail_on(const std::string& path) {
  throw std::system_error(errno, std::generic_category(), path);
}

int64_t nanos_of(const timespec& time) { return (time.tv_sec * 1'000'000'000) + time.tv_nsec; }

/// The time of a file's last change cannot be set, but it has a grain: a clock's tick, or on some file
/// systems two seconds. Until that has passed, another change might leave it as it is.
uint64_t version_of(const struct stat& facts) {
  const std::chrono::milliseconds grain(facts.st_ctim.tv_nsec == 0 ? 2100 : 25);
  const std::chrono::nanoseconds changed(nanos_of(facts.st_ctim));
  if (std::chrono::system_clock::now().time_since_epoch() < changed + grain) return 0;
  const std::array<uint64_t, 5> parts{facts.st_dev, facts.st_ino, static_cast<uint64_t>(facts.st_size),
                                      static_cast<uint64_t>(nanos_of(facts.st_mtim)),
                                      static_cast<uint64_t>(changed.count())};
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(parts.data()), sizeof parts});
}

FileStatus to_file_status(const std::string& path, const struct stat& facts) {
  return {.path = path,
          .size = static_cast<uint64_t>(facts.st_size),
          .modified_nanos = nanos_of(facts.st_mtim),
          .is_folder = S_ISDIR(facts.st_mode),
          .version = version_of(facts)};
}

class Descriptor {
 public:
  Descriptor(const std::string& path, int flags) : number_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {
    if (number_ < 0) fail_on(path);
  }
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }
  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

/// Reads with pread, since a mapped file that shrinks kills the process.
class LocalInput final : public InputFile {
 public:
  explicit LocalInput(const std::string& path) : descriptor_(path, O_RDONLY | O_NONBLOCK) {
    struct stat facts{};
    if (::fstat(descriptor_.get(), &facts) != 0) fail_on(path);
    status_ = to_file_status(path, facts);
  }

  const FileStatus& status() const override { return status_; }

  Buffer read(uint64_t offset, size_t bytes) const override {
    if (offset > status_.size || bytes > status_.size - offset) fail_past_end();
    Buffer buffer(bytes);
    for (size_t done = 0; done < bytes;) {
      const ssize_t count =
          ::pread(descriptor_.get(), buffer.as() + done, bytes - done, static_cast<off_t>(offset + done));
      if (count == 0) fail_past_end();
      if (count < 0 && errno != EINTR) fail_on(status_.path);
      done += std::max<ssize_t>(count, 0);
    }
    return buffer;
  }

 private:
  [[noreturn]] void fail_past_end() const {
    throw std::system_error(ENODATA, std::generic_category(), status_.path + " ends too soon");
  }

  Descriptor descriptor_;
  FileStatus status_;
};

/// Holds no descriptor between writes, so a partitioned write can have any number of files in hand.
class LocalOutput final : public OutputFile {
 public:
  explicit LocalOutput(const std::string& path) : path_(path) {
    const Descriptor created(path, O_WRONLY | O_CREAT | O_EXCL);
  }

  void write(std::span<const uint8_t> bytes) override {
    Descriptor descriptor(path_, O_WRONLY | O_APPEND);
    while (!bytes.empty()) {
      const ssize_t count = ::write(descriptor.get(), bytes.data(), bytes.size());
      if (count < 0 && errno != EINTR) fail_on(path_);
      bytes = bytes.subspan(std::max<ssize_t>(count, 0));
    }
    if (::close(descriptor.release()) != 0) fail_on(path_);
  }

  void close() override {}

 private:
  std::string path_;
};

void make_folders_above(const std::string& path) {
  std::filesystem::create_directories(std::filesystem::path(path).parent_path());
}

/// Some file systems, NFS among them, have only the plain rename.
bool lacks_rename_flags() { return errno == EINVAL || errno == ENOSYS; }

class LocalStorage final : public Storage {
 public:
  std::optional<FileStatus> status(const std::string& path) const override {
    struct stat facts{};
    if (::stat(path.c_str(), &facts) == 0) return to_file_status(path, facts);
    if (errno == ENOENT || errno == ENOTDIR) return std::nullopt;
    fail_on(path);
  }

  std::vector<FileStatus> list(const std::string& folder) const override {
    std::vector<std::string> paths;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) paths.push_back(entry.path());
    return statuses(std::move(paths));
  }

  std::vector<FileStatus> glob(const std::string& pattern) const override {
    glob_t matches{};
    const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&matches, ::globfree);
    const int result = ::glob(pattern.c_str(), GLOB_BRACE | GLOB_NOSORT, stop_unless_absent, &matches);
    if (result != 0 && result != GLOB_NOMATCH) fail_on(pattern);
    return statuses({matches.gl_pathv, matches.gl_pathv + matches.gl_pathc});
  }

  std::unique_ptr<InputFile> open(const std::string& path) const override {
    return std::make_unique<LocalInput>(path);
  }

  std::unique_ptr<OutputFile> create(const std::string& path) const override {
    make_folders_above(path);
    return std::make_unique<LocalOutput>(path);
  }

  bool move_if_absent(const std::string& from, const std::string& to) const override {
    make_folders_above(to);
    if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return true;
    if (errno == EEXIST) return false;
    if (!lacks_rename_flags()) fail_on(to);
    if (status(to)) return false;
    std::filesystem::rename(from, to);
    return true;
  }

  void exchange(const std::string& from, const std::string& to) const override {
    if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_EXCHANGE) == 0) return;
    if (!lacks_rename_flags()) fail_on(to);
    const std::string aside = from + ".old";
    std::filesystem::rename(to, aside);
    try {
      std::filesystem::rename(from, to);
    } catch (const std::system_error&) {
      std::filesystem::rename(aside, to);
      throw;
    }
    std::filesystem::rename(aside, from);
  }

  void sync(const std::string& path) const override {
    const Descriptor descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    // A folder may be writable and not readable, and some file systems have no way to sync.
    if ((descriptor.get() < 0 || ::fsync(descriptor.get()) != 0) && errno != EACCES && errno != EINVAL &&
        errno != ENOTSUP)
      fail_on(path);
  }

  void discard(const std::string& path) const noexcept override {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  FolderLock lock(const std::string& folder, LockMode mode) const override {
    while (true) {
      const auto held =
          std::make_shared<Descriptor>(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
      if (held->get() < 0) return nullptr;
      if (::flock(held->get(), mode == LockMode::kShared ? LOCK_SH : LOCK_EX) != 0) {
        if (errno == EINTR) continue;
        return nullptr;
      }
      // Whoever had the lock may have put another folder in this one's place.
      struct stat locked{};
      struct stat current{};
      if (::fstat(held->get(), &locked) != 0 || ::stat(folder.c_str(), &current) != 0) return nullptr;
      if (locked.st_ino == current.st_ino) return held;
    }
  }

  std::string resolve(const std::string& path) const override {
    return std::filesystem::weakly_canonical(path);
  }
  std::string uri(const std::string& path) const override { return "file://" + path; }

 private:
  static int stop_unless_absent(const char* /*path*/, int error) {
    return static_cast<int>(error != ENOENT && error != ENOTDIR);
  }

  std::vector<FileStatus> statuses(std::vector<std::string> paths) const {
    std::ranges::sort(paths);
    paths.erase(std::ranges::unique(paths).begin(), paths.end());
    std::vector<FileStatus> found(paths.size());
    call_in_parallel(paths.size(), [&](size_t i) { found[i] = status(paths[i]).value_or(FileStatus{}); });
    std::erase_if(found, [](const FileStatus& file) { return file.path.empty(); });
    return found;
  }
};
}  // namespace

const Storage& local_storage() {
  static const LocalStorage storage;
  return storage;
}
}  // namespace skiff
