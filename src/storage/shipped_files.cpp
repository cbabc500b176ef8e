#include "storage/shipped_files.h"

#include <curl/curl.h>
#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>

namespace skiff {
namespace {
void trust_certificates(CURL* handle) {
  curl_easy_setopt(handle, CURLOPT_CAINFO, certificate_file().c_str());
}
}  // namespace

std::string beside_libraries(const std::string& path) {
  Dl_info library{};
  ::dladdr(curl_easy_strerror(CURLE_OK), &library);
  return (std::filesystem::path(library.dli_fname).parent_path() / path).lexically_normal();
}

const std::string& certificate_file() {
  static const std::string chosen = []() -> std::string {
    if (const char* given = std::getenv("SSL_CERT_FILE")) return given;
    for (const char* file : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                             "/etc/ssl/ca-bundle.pem"}) {
      if (std::filesystem::exists(file)) return file;
    }
    return beside_libraries("../ssl/cacert.pem");
  }();
  return chosen;
}
}  // namespace skiff

// The clouds' libraries make their own handles, so these two stand in front of libcurl's.
extern "C" CURL* curl_easy_init() {
  static const auto own = reinterpret_cast<CURL* (*)()>(::dlsym(RTLD_NEXT, "curl_easy_init"));
  CURL* handle = own();
  if (handle != nullptr) skiff::trust_certificates(handle);
  return handle;
}

extern "C" void curl_easy_reset(CURL* curl) {
  static const auto own = reinterpret_cast<void (*)(CURL*)>(::dlsym(RTLD_NEXT, "curl_easy_reset"));
  own(curl);
  skiff::trust_certificates(curl);
}
