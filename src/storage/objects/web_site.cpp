#include <curl/curl.h>

#include <charconv>
#include <cstring>
#include <mutex>
#include <thread>

#include "errors/spark_error.h"
#include "storage/objects/bucket.h"

namespace skiff {
namespace {
constexpr long kHttpPartial = 206;
constexpr long kHttpBadRange = 416;

/// One request for some bytes. A server that knows no ranges sends all, and the rest is passed over.
class Transfer {
 public:
  Transfer(CURL* handle, uint64_t offset, Buffer out)
      : handle_(handle), offset_(offset), out_(std::move(out)) {}

  /// False if it is worth another try.
  bool run(const std::string& url, const std::string& tag) {
    const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
        tag.empty() ? nullptr : curl_slist_append(nullptr, ("If-Match: " + tag).c_str()),
        curl_slist_free_all);
    curl_easy_setopt(handle_, CURLOPT_URL, url.c_str());
    curl_easy_setopt(handle_, CURLOPT_HTTPHEADER, headers.get());
    curl_easy_setopt(handle_, CURLOPT_RANGE, str_cat(offset_, '-', offset_ + out_.size() - 1).c_str());
    curl_easy_setopt(handle_, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(handle_, CURLOPT_REDIR_PROTOCOLS_STR, url.starts_with("https") ? "https" : "http,https");
    curl_easy_setopt(handle_, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle_, CURLOPT_CONNECTTIMEOUT, 10L);
    curl_easy_setopt(handle_, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(handle_, CURLOPT_LOW_SPEED_TIME, 60L);
    curl_easy_setopt(handle_, CURLOPT_USERAGENT, "Skiff");
    curl_easy_setopt(handle_, CURLOPT_WRITEDATA, this);
    curl_easy_setopt(
        handle_, CURLOPT_WRITEFUNCTION, +[](const char* bytes, size_t, size_t size, void* self) {
          return static_cast<Transfer*>(self)->take({bytes, size});
        });
    received_ = filled_ = 0;
    code_ = curl_easy_perform(handle_);
    if (is_whole() || code_ == CURLE_PEER_FAILED_VERIFICATION || code_ == CURLE_URL_MALFORMAT) return true;
    return status() < 500 && status() != 429 && (code_ == CURLE_OK || status() >= 400);
  }

  bool is_whole() const { return filled_ == out_.size(); }
  long status() const {
    long status = 0;
    curl_easy_getinfo(handle_, CURLINFO_RESPONSE_CODE, &status);
    return status;
  }
  std::string header(const char* name) const {
    curl_header* found = nullptr;
    return curl_easy_header(handle_, name, 0, CURLH_HEADER, -1, &found) == CURLHE_OK ? found->value : "";
  }
  [[noreturn]] void fail(std::string_view key) const {
    fail_request(static_cast<int>(status()), key,
                 code_ == CURLE_OK ? "the server did not give the bytes" : curl_easy_strerror(code_));
  }

 private:
  size_t take(std::string_view bytes) {
    const size_t size = bytes.size();
    if (status() / 100 != 2) return size;
    if (is_whole()) return 0;
    const uint64_t start = status() == kHttpPartial ? 0 : offset_;
    bytes.remove_prefix(std::min(start - std::min(start, received_), size));
    received_ += size;
    filled_ += bytes.copy(out_.as<char>() + filled_, out_.size() - filled_);
    return size;
  }

  CURL* handle_;
  uint64_t offset_;
  Buffer out_;
  uint64_t received_ = 0;
  size_t filled_ = 0;
  CURLcode code_ = CURLE_OK;
};

class WebSite final : public Bucket {
 public:
  explicit WebSite(std::string root) : root_(std::move(root)) {}

  // Not HEAD, which a signed address does not allow.
  std::optional<StoredObject> find(const std::string& key) override {
    const auto handle = borrow();
    const Transfer answer = request(handle.get(), key, "", 0, Buffer(1));
    if (answer.status() == kHttpNotFound) return std::nullopt;
    if (answer.status() == kHttpBadRange) return StoredObject{key};
    if (answer.status() / 100 != 2) answer.fail(key);
    const std::string length =
        answer.header(answer.status() == kHttpPartial ? "Content-Range" : "Content-Length");
    StoredObject object{key};
    const std::string_view digits = file_name(length);
    if (std::from_chars(digits.begin(), digits.end(), object.size).ec != std::errc())
      fail_request(0, key, "the server does not state the file's size");
    object.modified_nanos =
        std::max<int64_t>(curl_getdate(answer.header("Last-Modified").c_str(), nullptr), 0) * 1'000'000'000;
    if (const std::string tag = answer.header("ETag"); !tag.starts_with("W/")) object.tag = tag;
    return object;
  }

  void read(const std::string& key, const std::string& tag, uint64_t offset, const Buffer& out) override {
    const auto handle = borrow();
    if (const Transfer answer = request(handle.get(), key, tag, offset, out); !answer.is_whole())
      answer.fail(key);
  }

  ListingPage list(const ListingRequest& /*request*/) override { refuse(); }
  bool create(const std::string& /*key*/, std::string_view /*bytes*/) override { refuse(); }
  std::unique_ptr<Upload> upload(const std::string& /*key*/) override { refuse(); }
  void remove(std::span<const std::string> /*keys*/) override { refuse(); }

 private:
  using Handle = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;

  [[noreturn]] void refuse() const { throw unsupported(str_cat("listing or writing files at ", root_)); }

  /// A handle keeps its connection open.
  std::shared_ptr<CURL> borrow() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) idle_.emplace_back(curl_easy_init(), curl_easy_cleanup);
    CURL* handle = idle_.back().release();
    idle_.pop_back();
    return {handle, [this](CURL* used) {
              const std::scoped_lock again(mutex_);
              idle_.emplace_back(used, curl_easy_cleanup);
            }};
  }

  Transfer request(CURL* handle, const std::string& key, const std::string& tag, uint64_t offset,
                   const Buffer& out) const {
    Transfer transfer(handle, offset, out);
    for (int retry = 0; !transfer.run(root_ + key, tag) && retry < kRetries; ++retry)
      std::this_thread::sleep_for(std::chrono::milliseconds(kFirstPauseMillis << retry));
    return transfer;
  }

  std::string root_;
  std::mutex mutex_;
  std::vector<Handle> idle_;
};
}  // namespace

std::unique_ptr<Bucket> open_web_site(const BucketAddress& address, const StoreSettings& /*settings*/) {
  return std::make_unique<WebSite>(str_cat(address.scheme, "://", address.authority, '/'));
}
}  // namespace skiff
