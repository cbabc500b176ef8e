#include <aws/core/Aws.h>
#include <aws/core/auth/AWSCredentialsProviderChain.h>
#include <aws/core/client/DefaultRetryStrategy.h>
#include <aws/core/utils/stream/PreallocatedStreamBuf.h>
#include <aws/s3/S3Client.h>
#include <aws/s3/model/AbortMultipartUploadRequest.h>
#include <aws/s3/model/CompleteMultipartUploadRequest.h>
#include <aws/s3/model/CreateMultipartUploadRequest.h>
#include <aws/s3/model/DeleteObjectsRequest.h>
#include <aws/s3/model/GetObjectRequest.h>
#include <aws/s3/model/HeadObjectRequest.h>
#include <aws/s3/model/ListObjectsV2Request.h>
#include <aws/s3/model/PutObjectRequest.h>
#include <aws/s3/model/UploadPartRequest.h>

#include <mutex>
#include <ranges>

#include "errors/str_cat.h"
#include "storage/objects/bucket.h"

namespace skiff {
namespace {
namespace model = Aws::S3::Model;

int status_of(const auto& outcome) {
  return outcome.IsSuccess() ? 0 : std::max(static_cast<int>(outcome.GetError().GetResponseCode()), 0);
}

auto result_of(auto outcome, std::string_view key) {
  if (outcome.IsSuccess()) return std::move(outcome.GetResultWithOwnership());
  const Aws::S3::S3Error& error = outcome.GetError();
  fail_request(status_of(outcome), key, str_cat(error.GetExceptionName(), ' ', error.GetMessage()));
}

/// A stream over bytes that it does not copy.
class BytesStream final : private Aws::Utils::Stream::PreallocatedStreamBuf, public std::iostream {
 public:
  explicit BytesStream(const Buffer& bytes)
      : PreallocatedStreamBuf(bytes.as(), bytes.size()), std::iostream(this), bytes_(bytes) {}

 private:
  Buffer bytes_;
};

/// Counts the settings of one bucket before those of all.
std::string setting(const StoreSettings& settings, const std::string& bucket, std::string_view name) {
  return settings.first({str_cat("fs.s3a.bucket.", bucket, '.', name), str_cat("fs.s3a.", name)});
}

std::shared_ptr<Aws::Auth::AWSCredentialsProvider> credentials(const StoreSettings& settings,
                                                               const std::string& bucket) {
  if (const std::string key = setting(settings, bucket, "access.key"); !key.empty()) {
    return std::make_shared<Aws::Auth::SimpleAWSCredentialsProvider>(
        key, setting(settings, bucket, "secret.key"), setting(settings, bucket, "session.token"));
  }
  const std::string providers = setting(settings, bucket, "aws.credentials.provider");
  if (providers.contains("Anonymous") && !providers.contains(','))
    return std::make_shared<Aws::Auth::AnonymousAWSCredentialsProvider>();
  return std::make_shared<Aws::Auth::DefaultAWSCredentialsProviderChain>();
}

Aws::S3::S3ClientConfiguration configuration(const StoreSettings& settings, const std::string& bucket) {
  for (const std::string& scope : {std::string("fs.s3a."), str_cat("fs.s3a.bucket.", bucket, '.')}) {
    settings.refuse({scope + "encryption.", scope + "server-side-encryption", scope + "assumed.role.arn",
                     scope + "proxy.host", scope + "acl.default", scope + "requester.pays.enabled",
                     scope + "create.storage.class", scope + "accesspoint.arn"});
  }
  Aws::S3::S3ClientConfiguration config(
      Aws::Client::ClientConfigurationInitValues{.shouldDisableIMDS = true});
  config.endpointOverride = setting(settings, bucket, "endpoint");
  if (const std::string region = setting(settings, bucket, "endpoint.region"); !region.empty()) {
    config.region = region;
  } else if (config.region == Aws::Region::US_EAST_1 && config.endpointOverride.empty()) {
    config.region = Aws::Region::AWS_GLOBAL;  // The client then follows S3's word on the bucket's region.
  }
  if (ascii_lower(setting(settings, bucket, "connection.ssl.enabled")) == "false")
    config.scheme = Aws::Http::Scheme::HTTP;
  config.useVirtualAddressing = ascii_lower(setting(settings, bucket, "path.style.access")) != "true";
  config.maxConnections = 128;
  config.connectTimeoutMs = 10'000;
  config.requestTimeoutMs = 60'000;  // Without a byte.
  config.allowSystemProxy = true;
  config.disableExpectHeader = true;
  config.retryStrategy = std::make_shared<Aws::Client::DefaultRetryStrategy>(kRetries, kFirstPauseMillis / 2);
  // Many stores that speak S3 reject the newer checksums.
  config.checksumConfig.requestChecksumCalculation = Aws::Client::RequestChecksumCalculation::WHEN_REQUIRED;
  config.checksumConfig.responseChecksumValidation = Aws::Client::ResponseChecksumValidation::WHEN_REQUIRED;
  return config;
}

class S3Bucket final : public Bucket {
 public:
  S3Bucket(const std::string& name, const StoreSettings& settings)
      : name_(name), client_(credentials(settings, name), nullptr, configuration(settings, name)) {}

  std::optional<StoredObject> find(const std::string& key) override {
    auto outcome = client_.HeadObject(about<model::HeadObjectRequest>(key));
    if (status_of(outcome) == kHttpNotFound) return std::nullopt;
    const auto object = result_of(std::move(outcome), key);
    return StoredObject{key, static_cast<uint64_t>(object.GetContentLength()),
                        object.GetLastModified().Millis() * 1'000'000, object.GetETag()};
  }

  ListingPage list(const ListingRequest& wanted) override {
    model::ListObjectsV2Request request;
    request.WithBucket(name_).WithPrefix(wanted.prefix).SetMaxKeys(wanted.most);
    if (wanted.one_level) request.SetDelimiter("/");
    if (!wanted.token.empty()) request.SetContinuationToken(wanted.token);
    const auto listing = result_of(client_.ListObjectsV2(request), wanted.prefix);
    ListingPage page{.token = listing.GetIsTruncated() ? listing.GetNextContinuationToken() : ""};
    for (const model::Object& object : listing.GetContents()) {
      page.objects.push_back({object.GetKey(), static_cast<uint64_t>(object.GetSize()),
                              object.GetLastModified().Millis() * 1'000'000, object.GetETag()});
    }
    for (const model::CommonPrefix& folder : listing.GetCommonPrefixes())
      page.folders.push_back(folder.GetPrefix());
    return page;
  }

  void read(const std::string& key, const std::string& tag, uint64_t offset, const Buffer& out) override {
    // An error's text goes to the same stream, and must fit.
    constexpr size_t kErrorBytes = 8 << 10;
    const Buffer room = out.size() < kErrorBytes ? Buffer(kErrorBytes) : out;
    auto request = about<model::GetObjectRequest>(key);
    request.SetRange(str_cat("bytes=", offset, '-', offset + out.size() - 1));
    if (!tag.empty()) request.SetIfMatch(tag);
    request.SetResponseStreamFactory([&] { return Aws::New<BytesStream>("skiff", room); });
    if (std::cmp_not_equal(result_of(client_.GetObject(request), key).GetContentLength(), out.size()))
      fail_request(0, key, "the store gave another range than it was asked for");
    if (room.as() != out.as()) std::memcpy(out.as(), room.as(), out.size());
  }

  bool create(const std::string& key, std::string_view bytes) override {
    auto request = about<model::PutObjectRequest>(key);
    request.WithIfNoneMatch("*").SetBody(std::make_shared<std::stringstream>(std::string(bytes)));
    auto outcome = client_.PutObject(request);
    if (status_of(outcome) == kHttpPreconditionFailed) return false;
    result_of(std::move(outcome), key);
    return true;
  }

  std::unique_ptr<Upload> upload(const std::string& key) override {
    return std::make_unique<MultipartUpload>(*this, key);
  }

  void remove(std::span<const std::string> keys) override {
    constexpr size_t kKeysAtOnce = 1000;
    for (const auto some : keys | std::views::chunk(kKeysAtOnce)) {
      model::Delete objects;
      for (const std::string& key : some) objects.AddObjects(model::ObjectIdentifier().WithKey(key));
      model::DeleteObjectsRequest request;
      request.WithBucket(name_).SetDelete(objects.WithQuiet(true));
      const auto result = result_of(client_.DeleteObjects(request), some[0]);
      for (const model::Error& error : result.GetErrors())
        fail_request(0, error.GetKey(), error.GetMessage());
    }
  }

 private:
  class MultipartUpload final : public Upload {
   public:
    MultipartUpload(S3Bucket& bucket, std::string key) : bucket_(bucket), key_(std::move(key)) {}
    MultipartUpload(const MultipartUpload&) = delete;
    ~MultipartUpload() override {
      if (!id_.empty()) bucket_.client_.AbortMultipartUpload(request<model::AbortMultipartUploadRequest>());
    }

    void add_part(int number, const Buffer& bytes) override {
      std::unique_lock lock(mutex_);
      if (id_.empty()) {
        const auto start = bucket_.about<model::CreateMultipartUploadRequest>(key_);
        id_ = result_of(bucket_.client_.CreateMultipartUpload(start), key_).GetUploadId();
      }
      auto part = request<model::UploadPartRequest>();
      lock.unlock();
      part.WithPartNumber(number + 1).SetContentLength(static_cast<int64_t>(bytes.size()));
      part.SetBody(std::make_shared<BytesStream>(bytes));
      const std::string tag = result_of(bucket_.client_.UploadPart(part), key_).GetETag();
      lock.lock();
      tags_[number + 1] = tag;
    }

    void publish() override {
      model::CompletedMultipartUpload parts;
      for (const auto& [number, tag] : tags_)
        parts.AddParts(model::CompletedPart().WithPartNumber(number).WithETag(tag));
      auto outcome = bucket_.client_.CompleteMultipartUpload(
          request<model::CompleteMultipartUploadRequest>().WithMultipartUpload(parts));
      // If the first answer was lost, the upload is gone because it is complete.
      if (status_of(outcome) != kHttpNotFound || !bucket_.find(key_)) result_of(std::move(outcome), key_);
      id_.clear();
    }

   private:
    template <class Request>
    Request request() const {
      return bucket_.about<Request>(key_).WithUploadId(id_);
    }

    S3Bucket& bucket_;
    std::string key_;
    std::mutex mutex_;
    std::string id_;
    std::map<int, std::string> tags_;
  };

  template <class Request>
  Request about(const std::string& key) const {
    return Request().WithBucket(name_).WithKey(key);
  }

  std::string name_;
  Aws::S3::S3Client client_;
};
}  // namespace

std::unique_ptr<Bucket> open_s3_bucket(const BucketAddress& address, const StoreSettings& settings) {
  static std::once_flag started;
  std::call_once(started, [] { Aws::InitAPI({}); });
  return std::make_unique<S3Bucket>(address.authority, settings);
}
}  // namespace skiff
