#include <azure/identity/client_secret_credential.hpp>
#include <azure/identity/default_azure_credential.hpp>
#include <azure/storage/blobs.hpp>
#include <mutex>

#include "errors/spark_error.h"
#include "storage/objects/bucket.h"
#include "storage/parallel_calls.h"

namespace skiff {
namespace {
namespace blobs = Azure::Storage::Blobs;
constexpr int kHttpConflict = 409;

/// False if the answer is `expected`.
bool attempt(std::string_view key, FunctionRef<void()> request, int expected = -1) try {
  request();
  return true;
} catch (const Azure::Core::RequestFailedException& error) {
  const auto status = static_cast<int>(error.StatusCode);
  if (status == expected) return false;
  fail_request(status, key, error.ErrorCode.empty() ? error.what() : error.ErrorCode);
} catch (const Azure::Core::Credentials::AuthenticationException& error) {
  fail_request(401, key, error.what());
}

/// An account with a hierarchical namespace has a blob for each folder.
bool is_folder(const Azure::Storage::Metadata& metadata) { return metadata.contains("hdi_isfolder"); }

StoredObject object_of(const std::string& key, int64_t size, const auto& details) {
  const auto modified = static_cast<std::chrono::system_clock::time_point>(details.LastModified);
  std::string tag = details.ETag.ToString();
  std::erase(tag, '"');  // Listings leave them out.
  return {key, static_cast<uint64_t>(size), std::chrono::nanoseconds(modified.time_since_epoch()).count(),
          str_cat('"', tag, '"')};
}

blobs::BlobContainerClient connect(const BucketAddress& address, const StoreSettings& settings) {
  const size_t at = address.authority.find('@');
  if (at == std::string::npos) {
    throw SparkError(ErrorKind::kIllegalArgument, "INVALID_LOCATION",
                     str_cat("Write ", address.scheme, "://CONTAINER@ACCOUNT.dfs.core.windows.net/PATH."));
  }
  settings.refuse(
      {"fs.azure.encryption.", "fs.azure.sas.token.provider.type", "fs.azure.account.keyprovider"});
  const std::string container = address.authority.substr(0, at);
  const std::string host = address.authority.substr(at + 1);
  const auto setting = [&](std::string_view name) {
    return settings.first({str_cat("fs.azure.", name, '.', host), str_cat("fs.azure.", name)});
  };
  std::string url = setting("blob.endpoint");
  if (url.empty()) {
    url = "https://" + host;
    if (const size_t service = url.find(".dfs."); service != std::string::npos)
      url.replace(service, 5, ".blob.");
  }
  url += '/' + container;
  blobs::BlobClientOptions options;
  options.Retry.MaxRetries = kRetries;
  options.Retry.RetryDelay = std::chrono::milliseconds(kFirstPauseMillis);
  if (const std::string key = setting("account.key"); !key.empty()) {
    const std::string account = host.substr(0, host.find('.'));
    return blobs::BlobContainerClient(
        url, std::make_shared<Azure::Storage::StorageSharedKeyCredential>(account, key), options);
  }
  std::string signature = setting("sas." + container);
  if (signature.empty()) signature = setting("sas.fixed.token");
  if (!signature.empty())
    return blobs::BlobContainerClient(str_cat(url, signature.starts_with('?') ? "" : "?", signature),
                                      options);
  const std::string secret = setting("account.oauth2.client.secret");
  if (secret.empty())
    return blobs::BlobContainerClient(url, std::make_shared<Azure::Identity::DefaultAzureCredential>(),
                                      options);
  // The endpoint is https://AUTHORITY/TENANT/oauth2/token.
  const Azure::Core::Url endpoint(setting("account.oauth2.client.endpoint"));
  Azure::Identity::ClientSecretCredentialOptions login;
  login.AuthorityHost = str_cat(endpoint.GetScheme(), "://", endpoint.GetHost());
  const std::string tenant = endpoint.GetPath().substr(0, endpoint.GetPath().find('/'));
  return blobs::BlobContainerClient(url,
                                    std::make_shared<Azure::Identity::ClientSecretCredential>(
                                        tenant, setting("account.oauth2.client.id"), secret, login),
                                    options);
}

/// Azure deletes blocks that nobody commits, after a week.
class BlockUpload final : public Upload {
 public:
  BlockUpload(blobs::BlockBlobClient blob, std::string key) : blob_(std::move(blob)), key_(std::move(key)) {}

  void add_part(int number, const Buffer& bytes) override {
    if (bytes.size() == 0) return;
    const std::string digits = std::to_string(1'000'000 + number);
    const std::string id = Azure::Core::Convert::Base64Encode({digits.begin(), digits.end()});
    Azure::Core::IO::MemoryBodyStream body(bytes.as(), bytes.size());
    attempt(key_, [&] { blob_.StageBlock(id, body); });
    const std::scoped_lock lock(mutex_);
    ids_.resize(std::max<size_t>(ids_.size(), number + 1));
    ids_[number] = id;
  }
  void publish() override {
    attempt(key_, [&] { blob_.CommitBlockList(ids_); });
  }

 private:
  blobs::BlockBlobClient blob_;
  std::string key_;
  std::mutex mutex_;
  std::vector<std::string> ids_;
};

class AzureContainer final : public Bucket {
 public:
  explicit AzureContainer(blobs::BlobContainerClient client) : client_(std::move(client)) {}

  std::optional<StoredObject> find(const std::string& key) override {
    std::optional<StoredObject> object;
    const auto request = [&] {
      const auto blob = client_.GetBlobClient(key).GetProperties().Value;
      if (!is_folder(blob.Metadata)) object = object_of(key, blob.BlobSize, blob);
    };
    attempt(key, request, kHttpNotFound);
    return object;
  }

  ListingPage list(const ListingRequest& wanted) override {
    blobs::ListBlobsOptions options;
    options.Prefix = wanted.prefix;
    options.PageSizeHint = wanted.most;
    options.Include = blobs::Models::ListBlobsIncludeFlags::Metadata;
    if (!wanted.token.empty()) options.ContinuationToken = wanted.token;
    ListingPage page;
    const auto take = [&](const auto& listing) {
      for (const blobs::Models::BlobItem& blob : listing.Blobs) {
        if (!is_folder(blob.Details.Metadata))
          page.objects.push_back(object_of(blob.Name, blob.BlobSize, blob.Details));
      }
      page.token = listing.NextPageToken.ValueOr("");
    };
    attempt(wanted.prefix, [&] {
      if (!wanted.one_level) return take(client_.ListBlobs(options));
      const auto listing = client_.ListBlobsByHierarchy("/", options);
      take(listing);
      page.folders = listing.BlobPrefixes;
    });
    return page;
  }

  void read(const std::string& key, const std::string& tag, uint64_t offset, const Buffer& out) override {
    blobs::DownloadBlobOptions options;
    options.Range =
        Azure::Core::Http::HttpRange{static_cast<int64_t>(offset), static_cast<int64_t>(out.size())};
    options.AccessConditions.IfMatch = Azure::ETag(tag);
    attempt(key, [&] {
      const auto answer = client_.GetBlobClient(key).Download(options);
      if (answer.Value.BodyStream->ReadToCount(out.as(), out.size()) < out.size())
        fail_request(0, key, "the answer was cut short");
    });
  }

  bool create(const std::string& key, std::string_view bytes) override {
    blobs::UploadBlockBlobOptions options;
    options.AccessConditions.IfNoneMatch = Azure::ETag::Any();
    Azure::Core::IO::MemoryBodyStream body(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
    return attempt(key, [&] { client_.GetBlockBlobClient(key).Upload(body, options); }, kHttpConflict);
  }

  std::unique_ptr<Upload> upload(const std::string& key) override {
    return std::make_unique<BlockUpload>(client_.GetBlockBlobClient(key), key);
  }

  void remove(std::span<const std::string> keys) override {
    const auto remove_one = [&](size_t i) {
      attempt(keys[i], [&] { client_.DeleteBlob(keys[i]); }, kHttpNotFound);
    };
    call_in_parallel(keys.size(), remove_one, true);
  }

 private:
  blobs::BlobContainerClient client_;
};
}  // namespace

std::unique_ptr<Bucket> open_azure_container(const BucketAddress& address, const StoreSettings& settings) {
  return std::make_unique<AzureContainer>(connect(address, settings));
}
}  // namespace skiff
