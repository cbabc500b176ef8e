#include "storage/objects/object_storage.h"

#include <fnmatch.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <mutex>
#include <ranges>
#include <system_error>

#include "errors/spark_error.h"
#include "storage/objects/shared_fetches.h"
#include "storage/parallel_calls.h"
#include "storage/patterns.h"

namespace skiff {
namespace {
using OpenBucket = std::unique_ptr<Bucket> (*)(const BucketAddress&, const StoreSettings&);

OpenBucket opener_for(std::string_view scheme) {
  if (scheme == "s3" || scheme == "s3a" || scheme == "s3n") return open_s3_bucket;
  if (scheme == "gs") return open_google_bucket;
  if (scheme == "abfss" || scheme == "abfs" || scheme == "wasbs" || scheme == "wasb")
    return open_azure_container;
  if (scheme == "https" || scheme == "http") return open_web_site;
  throw unsupported(str_cat("the file system \"", scheme, '"'));
}

/// Where the key's slash is, or would be.
size_t root_end(std::string_view uri) { return std::min(uri.find('/', uri.find("://") + 3), uri.size()); }

std::string as_prefix(const std::string& key) { return key.empty() ? key : key + '/'; }

class ObjectInput final : public InputFile {
 public:
  ObjectInput(ObjectStorage::Place place, FileStatus status)
      : place_(std::move(place)), status_(std::move(status)) {}

  const FileStatus& status() const override { return status_; }

  /// Small reads mostly come in runs, so each fetches some more.
  Buffer read(uint64_t offset, size_t bytes) const override {
    constexpr uint64_t kLeastBytes = 64 << 10;
    if (offset > status_.size || bytes > status_.size - offset)
      throw std::system_error(ENODATA, std::generic_category(), status_.path + " ends too soon");
    if (bytes == 0) return Buffer(0);
    if (bytes >= kLeastBytes) return fetch(offset, bytes);
    const std::scoped_lock lock(mutex_);
    if (offset < latest_at_ || offset + bytes > latest_at_ + latest_.size()) {
      const uint64_t size = std::min(kLeastBytes, status_.size);
      const uint64_t at = std::min(offset, status_.size - size);
      latest_ = fetch(at, size);
      latest_at_ = at;
    }
    return latest_.slice(offset - latest_at_, bytes);
  }

 private:
  /// What a reader fetched first serves others for as long as it is open.
  Buffer fetch(uint64_t offset, size_t bytes) const {
    const auto shared =
        shared_fetch(status_.version, {offset, bytes}, [&] { return request(offset, bytes); });
    Buffer wanted = shared->bytes.get().slice(offset - shared->range.offset, bytes);
    const std::scoped_lock lock(kept_mutex_);
    fetched_bytes_ += shared->range.size;
    if (fetched_bytes_ <= kMostHeldBytes) kept_.push_back(shared);
    if (fetched_bytes_ > kMostHeldBytes) kept_.clear();
    return wanted;
  }

  /// One connection carries only some tens of megabytes a second.
  Buffer request(uint64_t offset, size_t bytes) const {
    constexpr size_t kRequestBytes = 8 << 20;
    const Buffer out(bytes);
    const auto fetch_part = [&](size_t i) {
      const size_t at = i * kRequestBytes;
      place_.bucket->read(place_.key, status_.tag, offset + at,
                          out.slice(at, std::min(kRequestBytes, bytes - at)));
    };
    call_in_parallel((bytes + kRequestBytes - 1) / kRequestBytes, fetch_part, true);
    return out;
  }

  ObjectStorage::Place place_;
  FileStatus status_;
  mutable std::mutex mutex_;
  mutable Buffer latest_;
  mutable uint64_t latest_at_ = 0;
  mutable std::mutex kept_mutex_;
  mutable std::vector<std::shared_ptr<const Fetch>> kept_;
  mutable uint64_t fetched_bytes_ = 0;
};

class SmallObjectOutput final : public OutputFile {
 public:
  explicit SmallObjectOutput(ObjectStorage::Place place) : place_(std::move(place)) {}

  void write(std::span<const uint8_t> bytes) override { bytes_.append(bytes.begin(), bytes.end()); }
  void close() override {
    if (place_.bucket->create(place_.key, bytes_)) return;
    throw std::system_error(EEXIST, std::generic_category(), place_.root + place_.key);
  }

 private:
  ObjectStorage::Place place_;
  std::string bytes_;
};
}  // namespace

std::string normal_uri(std::string_view uri) {
  opener_for(uri.substr(0, uri.find(':')));
  const size_t end = root_end(uri);
  if (!uri.substr(uri.find(':')).starts_with("://") || uri.substr(0, end).ends_with('/')) {
    throw SparkError(ErrorKind::kIllegalArgument, "INVALID_LOCATION",
                     str_cat(uri, " names no bucket or host after its `://`."));
  }
  if (is_web_address(uri)) return std::string(uri);
  std::string key = std::filesystem::path(uri.substr(end)).lexically_normal();
  while (key.starts_with("//")) key.erase(0, 1);
  if (key.ends_with('/')) key.pop_back();
  return str_cat(uri.substr(0, end), key);
}

const ObjectStorage& ObjectStorage::with(const KeyValues& settings, const KeyValues& options) {
  KeyValues chosen;
  for (const KeyValues* given : {&settings, &options}) {
    for (const auto& [spelled, value] : *given) {
      std::string key = ascii_lower(spelled);
      if (constexpr std::string_view kHadoop = "spark.hadoop."; key.starts_with(kHadoop))
        key.erase(0, kHadoop.size());
      if (!key.starts_with("fs.") && !key.starts_with("google.cloud.")) continue;
      if (given == &options || !spelled.starts_with("spark.") || !chosen.contains(key)) chosen[key] = value;
    }
  }
  static std::mutex mutex;
  static auto& storages = *new std::map<KeyValues, ObjectStorage>();
  const std::scoped_lock lock(mutex);
  return storages.try_emplace(chosen, ObjectStorage(chosen)).first->second;
}

ObjectStorage::Place ObjectStorage::place_of(const std::string& path) const {
  constexpr size_t kMostOpenBuckets = 32;
  const size_t end = root_end(path);
  Place place{nullptr, path.substr(0, end) + '/', path.substr(std::min(end + 1, path.size()))};
  static std::mutex mutex;
  static auto& open = *new std::deque<std::pair<const ObjectStorage*, Place>>();
  const auto known = [&] {
    const auto found = std::ranges::find_if(
        open, [&](const auto& entry) { return entry.first == this && entry.second.root == place.root; });
    return found == open.end() ? nullptr : found->second.bucket;
  };
  std::unique_lock lock(mutex);
  if ((place.bucket = known())) return place;
  lock.unlock();
  const size_t colon = path.find(':');
  const BucketAddress address{path.substr(0, colon), path.substr(colon + 3, end - colon - 3)};
  place.bucket = opener_for(address.scheme)(address, settings_);
  lock.lock();
  if (!known()) open.emplace_back(this, place);
  if (open.size() > kMostOpenBuckets) open.pop_front();
  return place;
}

// The version differs between settings, so that what one session has read serves no other.
FileStatus ObjectStorage::status_of(const std::string& root, const StoredObject& object) const {
  const std::string path = root + object.key;
  const std::string identity = str_cat(reinterpret_cast<uintptr_t>(this), path, '\0', object.tag);
  return {.path = path,
          .size = object.size,
          .modified_nanos = object.modified_nanos / 1'000'000'000 * 1'000'000'000,  // As exact as `find` is.
          .version = object.tag.empty() ? 0 : std::hash<std::string>()(identity),
          .tag = object.tag};
}

std::optional<FileStatus> ObjectStorage::status(const std::string& path) const {
  const Place place = place_of(path);
  if (!place.key.empty() || is_web_address(path)) {
    if (const auto object = place.bucket->find(place.key)) return status_of(place.root, *object);
    if (is_web_address(path)) return std::nullopt;
  }
  ListingRequest request{as_prefix(place.key), false, 1};
  do {
    ListingPage page = place.bucket->list(request);
    if (place.key.empty() || !page.objects.empty()) return FileStatus{.path = path, .is_folder = true};
    request.token = std::move(page.token);
  } while (!request.token.empty());
  return std::nullopt;
}

std::vector<FileStatus> ObjectStorage::list_pages(const std::string& folder, bool one_level) const {
  const Place place = place_of(folder);
  ListingRequest request{as_prefix(place.key), one_level};
  std::vector<FileStatus> entries;
  do {
    ListingPage page = place.bucket->list(request);
    for (const StoredObject& object : page.objects) {
      // Consoles and Hadoop mark a folder with an empty object.
      if (!object.key.ends_with('/')) entries.push_back(status_of(place.root, object));
    }
    for (const std::string& prefix : page.folders) {
      if (prefix.ends_with("//")) continue;
      entries.push_back({.path = place.root + prefix.substr(0, prefix.size() - 1), .is_folder = true});
    }
    request.token = std::move(page.token);
  } while (!request.token.empty());
  const auto slash_first = [](char letter) { return letter == '/' ? 0 : static_cast<uint8_t>(letter); };
  std::ranges::sort(entries, [&](const FileStatus& left, const FileStatus& right) {
    return std::ranges::lexicographical_compare(left.path, right.path, {}, slash_first, slash_first);
  });
  return entries;
}

std::vector<FileStatus> ObjectStorage::list(const std::string& folder) const {
  return list_pages(folder, true);
}

std::vector<FileStatus> ObjectStorage::files_below(const std::string& folder) const {
  constexpr size_t kMostSeparateListings = 256;
  const std::vector<FileStatus> entries = list(folder);
  if (std::cmp_greater(std::ranges::count_if(entries, &FileStatus::is_folder), kMostSeparateListings))
    return list_pages(folder, false);
  std::vector<std::vector<FileStatus>> files(entries.size());
  const auto list_entry = [&](size_t i) {
    files[i] = entries[i].is_folder ? list_pages(entries[i].path, false) : std::vector{entries[i]};
  };
  call_in_parallel(entries.size(), list_entry, std::ranges::any_of(entries, &FileStatus::is_folder));
  return files | std::views::join | std::ranges::to<std::vector>();
}

std::vector<FileStatus> ObjectStorage::glob(const std::string& pattern) const {
  std::vector<FileStatus> all;
  for (const std::string& plain : expand_braces(pattern)) {
    const size_t fixed = std::max(plain.rfind('/', plain.find_first_of("*?[\\")), root_end(plain));
    std::vector<FileStatus> matches{{.path = plain.substr(0, fixed), .is_folder = true}};
    for (const auto part : std::string_view(plain).substr(fixed) | std::views::split('/')) {
      const std::string name(part.begin(), part.end());
      if (name.empty()) continue;
      std::vector<std::vector<FileStatus>> below(matches.size());
      const auto list_match = [&](size_t i) {
        if (matches[i].is_folder) below[i] = list(matches[i].path);
        std::erase_if(below[i], [&](const FileStatus& entry) {
          return ::fnmatch(name.c_str(), std::string(file_name(entry.path)).c_str(), FNM_PERIOD) != 0;
        });
      };
      call_in_parallel(matches.size(), list_match, true);
      matches = below | std::views::join | std::ranges::to<std::vector>();
    }
    all.append_range(matches);
  }
  std::ranges::sort(all, {}, &FileStatus::path);
  all.erase(std::ranges::unique(all, {}, &FileStatus::path).begin(), all.end());
  return all;
}

std::unique_ptr<InputFile> ObjectStorage::open(const std::string& path) const {
  const Place place = place_of(path);
  const std::optional<StoredObject> object = place.bucket->find(place.key);
  if (!object) fail_request(kHttpNotFound, place.key, "there is no such object");
  return open_known(status_of(place.root, *object));
}

std::unique_ptr<InputFile> ObjectStorage::open_known(const FileStatus& known) const {
  return std::make_unique<ObjectInput>(place_of(known.path), known);
}

std::unique_ptr<OutputFile> ObjectStorage::create(const std::string& path) const {
  return std::make_unique<SmallObjectOutput>(place_of(path));
}

bool ObjectStorage::move_if_absent(const std::string& from, const std::string& /*to*/) const {
  throw unsupported(str_cat("moving a folder in an object store, such as ", from, ','));
}

void ObjectStorage::exchange(const std::string& from, const std::string& to) const {
  std::ignore = move_if_absent(from, to);
}

void ObjectStorage::remove(std::span<const std::string> paths) const {
  if (paths.empty()) return;
  const Place place = place_of(paths[0]);
  std::vector<std::string> keys;
  for (const std::string& path : paths) keys.push_back(path.substr(place.root.size()));
  place.bucket->remove(keys);
}

void ObjectStorage::discard(const std::string& path) const noexcept try {
  std::vector<std::string> paths;
  for (const FileStatus& file : files_below(path)) paths.push_back(file.path);
  if (!place_of(path).key.empty() && paths.empty()) paths.push_back(path);
  remove(paths);
} catch (const std::exception&) {
  return;
}
}  // namespace skiff
