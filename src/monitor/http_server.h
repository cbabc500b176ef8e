#pragma once
#include <functional>
#include <memory>
#include <string>

#include "monitor/guard.h"

namespace skiff {
struct HttpRequest {
  bool is_post = false;
  std::string_view path;
  /// Empty if there is none of that name.
  std::function<std::string_view(const char* name)> header;
};

struct HttpResponse {
  int status = 200;
  const char* content_type = "text/plain; charset=utf-8";
  std::string body;
};

/// Answers small GET and POST requests on a thread of its own, over TLS if the guard has a certificate.
class HttpServer {
 public:
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  /// Takes over a listening, non-blocking socket.
  HttpServer(int listener, const Guard& guard, Handler handler);
  ~HttpServer();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// Throws, with the cause, unless the guard's certificate and key can be read and belong together.
void check_certificate(const Guard& guard);
}  // namespace skiff
