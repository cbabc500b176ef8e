#include <arrow/filesystem/gcsfs.h>
#include <arrow/io/interfaces.h>
#include <arrow/util/io_util.h>

#include <fstream>
#include <random>
#include <set>
#include <system_error>

#include "errors/str_cat.h"
#include "storage/objects/bucket.h"
#include "storage/parallel_calls.h"

// Through Arrow's file system, which has no conditions on a request and cannot abort an upload.
namespace skiff {
namespace {
namespace fs = arrow::fs;

bool is_missing(const arrow::Status& status) { return arrow::internal::ErrnoFromStatus(status) == ENOENT; }

void require_ok(const arrow::Status& status, std::string_view key) {
  if (!status.ok()) fail_request(is_missing(status) ? kHttpNotFound : 0, key, status.message());
}

template <class T>
T answer_of(arrow::Result<T> result, std::string_view key) {
  require_ok(result.status(), key);
  return std::move(result).ValueUnsafe();
}

fs::GcsOptions options_of(const StoreSettings& settings) {
  settings.refuse({"fs.gs.encryption.", "fs.gs.auth.impersonation.", "fs.gs.proxy.",
                   "fs.gs.requester.pays.project", "fs.gs.auth.service.account.private.key",
                   "fs.gs.auth.access.token.provider", "fs.gs.auth.refresh.token"});
  const std::string key_file = settings.first(
      {"fs.gs.auth.service.account.json.keyfile", "google.cloud.auth.service.account.json.keyfile"});
  fs::GcsOptions options;
  if (ascii_lower(settings.first({"fs.gs.auth.type"})) == "unauthenticated") {
    options = fs::GcsOptions::Anonymous();
  } else if (key_file.empty()) {
    options = fs::GcsOptions::Defaults();
  } else {
    std::ifstream file(key_file);
    if (!file) throw std::system_error(errno, std::generic_category(), key_file);
    options = fs::GcsOptions::FromServiceAccountCredentials({std::istreambuf_iterator(file), {}});
  }
  if (const std::string url = settings.first({"fs.gs.storage.root.url"}); url.contains("://")) {
    const size_t host = url.find("://") + 3;
    options.scheme = url.substr(0, host - 3);
    options.endpoint_override = url.substr(host, url.find('/', host) - host);
  }
  options.retry_limit_seconds = 30;
  return options;
}

/// It goes to a hidden name, and is moved from there within the store.
class MovedUpload final : public Upload {
 public:
  MovedUpload(fs::FileSystem& files, const std::string& path)
      : files_(files),
        path_(path),
        hidden_(str_cat(parent_folder(path), "/._temporary-", std::random_device()(), '-', file_name(path))) {
  }
  MovedUpload(const MovedUpload&) = delete;
  ~MovedUpload() override {
    if (stream_ && stream_->Close().ok()) std::ignore = files_.DeleteFile(hidden_);
  }

  size_t parallel_parts() const override { return 1; }
  void add_part(int /*number*/, const Buffer& bytes) override {
    if (!stream_) stream_ = answer_of(files_.OpenOutputStream(hidden_), path_);
    require_ok(stream_->Write(bytes.as(), static_cast<int64_t>(bytes.size())), path_);
  }
  void end_parts() override { require_ok(stream_->Close(), path_); }
  void publish() override {
    require_ok(files_.Move(hidden_, path_), path_);
    stream_ = nullptr;
  }

 private:
  fs::FileSystem& files_;
  std::string path_;
  std::string hidden_;
  std::shared_ptr<arrow::io::OutputStream> stream_;
};

class GoogleBucket final : public Bucket {
 public:
  GoogleBucket(const std::string& name, const fs::GcsOptions& options)
      : root_(name + '/'), files_(answer_of(fs::GcsFileSystem::Make(options), name)) {}

  std::optional<StoredObject> find(const std::string& key) override {
    const fs::FileInfo info = answer_of(files_->GetFileInfo(root_ + key), key);
    return info.IsFile() ? std::optional(object_of(info)) : std::nullopt;
  }

  /// The library turns the pages, so all come as one.
  ListingPage list(const ListingRequest& wanted) override {
    fs::FileSelector selector;
    selector.base_dir = parent_folder(root_ + wanted.prefix);
    selector.allow_not_found = true;
    selector.recursive = true;  // A listing of one level lacks the folders that no object marks.
    ListingPage page;
    if (wanted.most == 1) {
      if (answer_of(files_->GetFileInfo(selector.base_dir), wanted.prefix).IsDirectory())
        page.objects.push_back({wanted.prefix});
      return page;
    }
    std::set<std::string> folders;
    for (const fs::FileInfo& info : answer_of(files_->GetFileInfo(selector), wanted.prefix)) {
      if (!info.IsFile()) continue;
      StoredObject object = object_of(info);
      const size_t slash = object.key.find('/', wanted.prefix.size());
      if (wanted.one_level && slash != std::string::npos) {
        folders.insert(object.key.substr(0, slash + 1));
      } else {
        page.objects.push_back(std::move(object));
      }
    }
    page.folders.assign(folders.begin(), folders.end());
    return page;
  }

  void read(const std::string& key, const std::string& tag, uint64_t offset, const Buffer& out) override {
    const auto size = static_cast<int64_t>(out.size());
    const auto file = answer_of(files_->OpenInputFile(root_ + key), key);
    const bool is_whole = answer_of(file->ReadAt(static_cast<int64_t>(offset), size, out.as()), key) == size;
    if (!is_whole || find(key).value_or(StoredObject{}).tag != tag)
      fail_request(kHttpPreconditionFailed, key, "");
  }

  /// Two rivals may both succeed.
  bool create(const std::string& key, std::string_view bytes) override {
    if (find(key)) return false;
    const auto stream = answer_of(files_->OpenOutputStream(root_ + key), key);
    require_ok(stream->Write(bytes), key);
    require_ok(stream->Close(), key);
    return true;
  }

  std::unique_ptr<Upload> upload(const std::string& key) override {
    return std::make_unique<MovedUpload>(*files_, root_ + key);
  }

  void remove(std::span<const std::string> keys) override {
    const auto remove_one = [&](size_t i) {
      if (const arrow::Status status = files_->DeleteFile(root_ + keys[i]); !is_missing(status))
        require_ok(status, keys[i]);
    };
    call_in_parallel(keys.size(), remove_one, true);
  }

 private:
  StoredObject object_of(const fs::FileInfo& info) const {
    const int64_t nanos = info.mtime().time_since_epoch().count();
    return {info.path().substr(root_.size()), static_cast<uint64_t>(info.size()), nanos,
            str_cat(nanos, '-', info.size())};
  }

  std::string root_;
  std::shared_ptr<fs::FileSystem> files_;
};
}  // namespace

std::unique_ptr<Bucket> open_google_bucket(const BucketAddress& address, const StoreSettings& settings) {
  return std::make_unique<GoogleBucket>(address.authority, options_of(settings));
}
}  // namespace skiff
