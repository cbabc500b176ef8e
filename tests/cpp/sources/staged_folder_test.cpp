#include "sources/staged_folder.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <random>
#include <set>
#include <system_error>

#include "storage/local_storage.h"

namespace skiff {
namespace {
using Names = std::set<std::string>;

/// The local file system, except that nothing can be moved to a path that contains `blocked`.
class BlockingStorage final : public Storage {
 public:
  explicit BlockingStorage(std::string blocked) : blocked_(std::move(blocked)) {}

  std::optional<FileStatus> status(const std::string& path) const override {
    return local_storage().status(path);
  }
  std::vector<FileStatus> list(const std::string& path) const override { return local_storage().list(path); }
  std::vector<FileStatus> glob(const std::string& path) const override { return local_storage().glob(path); }
  std::unique_ptr<InputFile> open(const std::string& path) const override {
    return local_storage().open(path);
  }
  std::unique_ptr<OutputFile> create(const std::string& path) const override {
    return local_storage().create(path);
  }
  void exchange(const std::string& from, const std::string& to) const override {
    local_storage().exchange(from, to);
  }
  void sync(const std::string& path) const override { local_storage().sync(path); }
  void discard(const std::string& path) const noexcept override { local_storage().discard(path); }
  FolderLock lock(const std::string& path, LockMode mode) const override {
    return local_storage().lock(path, mode);
  }
  std::string resolve(const std::string& path) const override { return path; }
  std::string uri(const std::string& path) const override { return path; }
  bool move_if_absent(const std::string& from, const std::string& to) const override {
    if (to.contains(blocked_)) throw std::system_error(std::make_error_code(std::errc::cross_device_link));
    return local_storage().move_if_absent(from, to);
  }

 private:
  std::string blocked_;
};

class Staging : public testing::Test {
 protected:
  void SetUp() override {
    for (const std::string& name : old_) local_storage().create(root_ + '/' + name)->close();
  }
  void TearDown() override { local_storage().discard(root_); }

  void publish(const std::string& blocked, const std::function<void(StagedFolder&)>& how) const {
    const BlockingStorage storage(blocked);
    StagedFolder staged({.storage = &storage, .path = root_ + "/out"}, "unique");
    for (const char* name : {"p=1/new", "p=3/new", "_SUCCESS"}) staged.create(name)->close();
    how(staged);
  }

  Names files() const {
    Names names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root_)) {
      if (entry.is_regular_file()) names.insert(entry.path().lexically_relative(root_));
    }
    return names;
  }

  const std::string root_ = testing::TempDir() + "skiff-" + std::to_string(std::random_device()());
  const Names old_{"out/_SUCCESS", "out/p=1/old", "out/p=2/old"};
};

TEST_F(Staging, AFolderThatCannotBeSwappedHasItsContentsReplaced) {
  publish(root_ + "/._temporary", &StagedFolder::publish_replacing_all);
  EXPECT_EQ(files(), (Names{"out/_SUCCESS", "out/p=1/new", "out/p=3/new"}));
}

TEST_F(Staging, AnAppendThatFailsHalfwayIsUndone) {
  EXPECT_THROW(publish("p=3", &StagedFolder::publish_beside_old), std::system_error);
  EXPECT_EQ(files(), old_);
}

TEST_F(Staging, ADynamicOverwriteThatFailsHalfwayIsUndone) {
  EXPECT_THROW(publish("p=3", [](StagedFolder& staged) { staged.publish_replacing_subfolders({"p=2"}); }),
               std::system_error);
  EXPECT_EQ(files(), old_);
}
}  // namespace
}  // namespace skiff
