#include "udf/artifact_folder.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "errors/spark_error.h"
#include "errors/str_cat.h"

namespace skiff {
ArtifactFolder::ArtifactFolder(const ArtifactFolder& other) : parent_(other.parent_) {
  const std::scoped_lock lock(other.mutex_);
  if (other.path_.empty()) return;
  create();
  std::filesystem::copy(
      other.path_, path_,
      std::filesystem::copy_options::recursive | std::filesystem::copy_options::copy_symlinks);
}

ArtifactFolder::~ArtifactFolder() {
  std::error_code ignored;
  if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
}

void ArtifactFolder::create() {
  std::string pattern = std::filesystem::absolute(parent_) / "skiff-artifacts-XXXXXX";
  if (!mkdtemp(pattern.data()))
    throw std::system_error(errno, std::generic_category(), "cannot make a folder in " + parent_);
  path_ = pattern;
}

std::string ArtifactFolder::path() const {
  const std::scoped_lock lock(mutex_);
  return path_;
}

void ArtifactFolder::add(const std::string& name, std::string_view bytes) {
  const std::string kind = name.substr(0, name.find('/'));
  if (kind != "pyfiles" && kind != "files" && kind != "archives")
    throw unsupported(str_cat("artifacts other than Python's modules, files and archives, such as ", name));
  const std::string file = name.substr(std::min(kind.size() + 1, name.size()));
  // An archive's name may end in the folder to unpack it to.
  const std::string last = file.substr(file.rfind('#') + 1);
  if (last.empty() || last == "." || last == ".." || file.contains('/') || file.contains('\0')) {
    throw SparkError(ErrorKind::kRuntime, "INVALID_ARTIFACT_PATH",
                     str_cat("The artifact ", name, " needs a plain file name."));
  }
  const std::scoped_lock lock(mutex_);
  if (path_.empty()) create();
  const auto target = std::filesystem::path(path_) / kind / file;
  if (std::ifstream earlier(target, std::ios::binary); earlier) {
    if (std::string(std::istreambuf_iterator<char>(earlier), {}) == bytes) return;
    throw SparkError(ErrorKind::kRuntime, "ARTIFACT_ALREADY_EXISTS",
                     str_cat("The artifact ", name, " was added before, with other contents."));
  }
  // Workers must never see half a file.
  const auto unfinished = std::filesystem::path(path_) / "unfinished";
  if (!(std::ofstream(unfinished, std::ios::binary) << bytes << std::flush))
    throw std::system_error(errno, std::generic_category(), "cannot store the artifact " + name);
  std::filesystem::create_directory(target.parent_path());
  std::filesystem::rename(unfinished, target);
}
}  // namespace skiff
