#pragma once
#include <initializer_list>

#include "storage/storage.h"

// One bucket or container of an object store. Keys have no leading slash.
namespace skiff {
struct StoredObject {
  std::string key;
  uint64_t size = 0;
  int64_t modified_nanos = 0;
  std::string tag{};
};

struct ListingRequest {
  std::string prefix;
  bool one_level;  ///< Keys with a further slash are then given as folders.
  int most = 1000;
  std::string token{};
};

struct ListingPage {
  std::vector<StoredObject> objects;
  std::vector<std::string> folders;  ///< Each with its closing slash.
  std::string token;                 ///< For the next page; empty after the last.
};

/// An object that nobody sees until it is published. Destroying it before then leaves nothing.
class Upload {
 public:
  virtual ~Upload() = default;
  /// How many calls of `add_part` may run at once.
  virtual size_t parallel_parts() const { return 3; }
  /// Numbers count from 0. Each part but the last has at least 5 MiB.
  virtual void add_part(int number, const Buffer& bytes) = 0;
  virtual void end_parts() {}
  virtual void publish() = 0;
};

/// Safe on many threads at once. Each call waits, repeats a request that may yet succeed, and throws
/// std::system_error. It outlives its uploads.
class Bucket {
 public:
  virtual ~Bucket() = default;
  virtual std::optional<StoredObject> find(const std::string& key) = 0;
  /// In the order of the keys. A page may be empty and not the last.
  virtual ListingPage list(const ListingRequest& request) = 0;
  /// Fills `out`, which is not empty. Fails if the object no longer has the tag.
  virtual void read(const std::string& key, const std::string& tag, uint64_t offset, const Buffer& out) = 0;
  /// False if it exists.
  virtual bool create(const std::string& key, std::string_view bytes) = 0;
  virtual std::unique_ptr<Upload> upload(const std::string& key) = 0;
  /// Passes over those that do not exist.
  virtual void remove(std::span<const std::string> keys) = 0;
};

/// Hadoop's `fs.` keys, in lower case.
struct StoreSettings {
  KeyValues values;

  /// The value of the first of the keys that is set, or empty.
  std::string first(std::initializer_list<std::string> keys) const;
  /// Refuses by name any key that begins so, unless it is empty or false.
  void refuse(std::initializer_list<std::string> prefixes) const;
};

struct BucketAddress {
  std::string scheme;
  std::string authority;
};
std::unique_ptr<Bucket> open_s3_bucket(const BucketAddress& address, const StoreSettings& settings);
std::unique_ptr<Bucket> open_google_bucket(const BucketAddress& address, const StoreSettings& settings);
std::unique_ptr<Bucket> open_azure_container(const BucketAddress& address, const StoreSettings& settings);
/// It can only `find` and `read`.
std::unique_ptr<Bucket> open_web_site(const BucketAddress& address, const StoreSettings& settings);

constexpr int kHttpNotFound = 404;
constexpr int kHttpPreconditionFailed = 412;
/// Requests are made up to so many times more, after pauses that double from the first.
constexpr int kRetries = 8;
constexpr int kFirstPauseMillis = 25;

/// `status` is HTTP's, or 0 if no answer came.
[[noreturn]] void fail_request(int status, std::string_view key, std::string_view cause);
}  // namespace skiff
