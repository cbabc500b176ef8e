#pragma once
#include <mutex>
#include <string>

namespace skiff {
/// The files that a client has added to its session, in a private folder that is made at first use and
/// removed with this. A copy has copies of them. Safe to use from many threads.
class ArtifactFolder {
 public:
  explicit ArtifactFolder(std::string parent) : parent_(std::move(parent)) {}
  ArtifactFolder(const ArtifactFolder& other);
  ~ArtifactFolder();

  /// `name` is `pyfiles/`, `files/` or `archives/` and a plain file name; any other is refused. So is a name
  /// that was added with other bytes.
  void add(const std::string& name, std::string_view bytes);
  /// Empty if nothing was added.
  std::string path() const;

 private:
  void create();

  const std::string parent_;
  mutable std::mutex mutex_;
  std::string path_;
};
}  // namespace skiff
