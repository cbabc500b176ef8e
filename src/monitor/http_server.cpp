#include "monitor/http_server.h"

#include <event2/buffer.h>
#include <event2/bufferevent_ssl.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/listener.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <thread>

#include "errors/spark_error.h"

namespace skiff {
namespace {
constexpr int kMaxRequestBytes = 16 << 10;
constexpr int kIdleSeconds = 20;
constexpr useconds_t kPauseWithoutDescriptorsMicros = 100'000;

/// The page loads nothing but its own files, and no other site may frame it or load from it.
constexpr std::pair<const char*, const char*> kHeaders[] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
    {"Cache-Control", "no-store"}};

template <auto kFree>
struct Freeing {
  void operator()(auto* object) const { kFree(object); }
};
template <class Object, auto kFree>
using Owned = std::unique_ptr<Object, Freeing<kFree>>;

Owned<SSL_CTX, SSL_CTX_free> tls_context(const Guard& guard) {
  const auto reader = [](const std::string& text) {
    return Owned<BIO, BIO_free>(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
  };
  const auto require = [](bool holds, const char* problem) {
    ERR_clear_error();
    if (!holds) throw std::invalid_argument(problem);
  };
  char no_passphrase[] = "";  // Or OpenSSL would ask the terminal for one.
  Owned<SSL_CTX, SSL_CTX_free> context(SSL_CTX_new(TLS_server_method()));
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  const auto chain = reader(guard.certificate);
  const Owned<X509, X509_free> own(PEM_read_bio_X509(chain.get(), nullptr, nullptr, no_passphrase));
  require(own && SSL_CTX_use_certificate(context.get(), own.get()) == 1, "the certificate is not usable PEM");
  while (X509* issuer = PEM_read_bio_X509(chain.get(), nullptr, nullptr, no_passphrase))
    SSL_CTX_add0_chain_cert(context.get(), issuer);
  const Owned<EVP_PKEY, EVP_PKEY_free> key(
      PEM_read_bio_PrivateKey(reader(guard.private_key).get(), nullptr, nullptr, no_passphrase));
  require(key != nullptr, "the key is not PEM, or has a passphrase");
  require(
      SSL_CTX_use_PrivateKey(context.get(), key.get()) == 1 && SSL_CTX_check_private_key(context.get()) == 1,
      "the key is not the certificate's");
  return context;
}

bufferevent* tls_connection(event_base* base, void* context) {
  return bufferevent_openssl_socket_new(base, -1, SSL_new(static_cast<SSL_CTX*>(context)),
                                        BUFFEREVENT_SSL_ACCEPTING, BEV_OPT_CLOSE_ON_FREE);
}
}  // namespace

class HttpServer::Impl {
 public:
  Impl(int listener, const Guard& guard, Handler handler) : handler_(std::move(handler)) {
    SKIFF_CHECK(base_ && http_ && stop_ >= 0);
    if (!guard.certificate.empty()) {
      tls_ = tls_context(guard);
      evhttp_set_bevcb(http_.get(), tls_connection, tls_.get());
    }
    evhttp_set_allowed_methods(http_.get(), EVHTTP_REQ_GET | EVHTTP_REQ_POST);
    evhttp_set_max_headers_size(http_.get(), kMaxRequestBytes);
    evhttp_set_max_body_size(http_.get(), kMaxRequestBytes);
    evhttp_set_timeout(http_.get(), kIdleSeconds);
    evhttp_set_gencb(
        http_.get(), [](evhttp_request* request, void* self) { static_cast<Impl*>(self)->answer(request); },
        this);
    evhttp_bound_socket* bound = evhttp_accept_socket_with_handle(http_.get(), listener);
    SKIFF_CHECK(bound != nullptr);
    evconnlistener_set_error_cb(evhttp_bound_socket_get_listener(bound),
                                [](evconnlistener*, void*) { usleep(kPauseWithoutDescriptorsMicros); });
    const auto leave = [](int, short, void* base) { event_base_loopbreak(static_cast<event_base*>(base)); };
    SKIFF_CHECK(event_base_once(base_.get(), stop_, EV_READ, leave, base_.get(), nullptr) == 0);
    thread_ = std::thread(event_base_dispatch, base_.get());
  }

  ~Impl() {
    eventfd_write(stop_, 1);
    thread_.join();
    close(stop_);
  }

 private:
  void answer(evhttp_request* request) try {
    const char* path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
    const HttpResponse response =
        handler_({evhttp_request_get_command(request) == EVHTTP_REQ_POST, path ? path : "",
                  [&](const char* name) -> std::string_view {
                    const char* value = evhttp_find_header(evhttp_request_get_input_headers(request), name);
                    return value ? value : "";
                  }});
    evkeyvalq* headers = evhttp_request_get_output_headers(request);
    for (const auto& [name, value] : kHeaders) evhttp_add_header(headers, name, value);
    evhttp_add_header(headers, "Content-Type", response.content_type);
    if (response.status == 401) evhttp_add_header(headers, "WWW-Authenticate", "Bearer");
    evbuffer_add(evhttp_request_get_output_buffer(request), response.body.data(), response.body.size());
    evhttp_send_reply(request, response.status, nullptr, nullptr);
  } catch (const std::exception&) {
    evhttp_send_error(request, HTTP_INTERNAL, nullptr);
  }

  Handler handler_;
  Owned<SSL_CTX, SSL_CTX_free> tls_;
  Owned<event_base, event_base_free> base_{event_base_new()};
  Owned<evhttp, evhttp_free> http_{evhttp_new(base_.get())};
  int stop_ = eventfd(0, EFD_CLOEXEC);
  std::thread thread_;
};

HttpServer::HttpServer(int listener, const Guard& guard, Handler handler)
    : impl_(std::make_unique<Impl>(listener, guard, std::move(handler))) {}

HttpServer::~HttpServer() = default;

void check_certificate(const Guard& guard) { tls_context(guard); }
}  // namespace skiff
