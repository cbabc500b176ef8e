#include "monitor/page.h"

#include <arpa/inet.h>

#include <charconv>
#include <span>

namespace skiff {
namespace {
// clang-format off
#ifdef __clang__
#pragma clang diagnostic ignored "-Wc23-extensions"
#endif
constexpr unsigned char kHtml[] = {
#embed "page/index.html"
};
constexpr unsigned char kStyle[] = {
#embed "page/style.css"
};
constexpr unsigned char kScript[] = {
#embed "page/page.js"
};
constexpr unsigned char kDiagramScript[] = {
#embed "page/diagram.js"
};
constexpr unsigned char kFormatScript[] = {
#embed "page/format.js"
};
constexpr unsigned char kIcon[] = {
#embed "page/icon.svg"
};
// clang-format on

struct PageFile {
  std::string_view path;
  const char* content_type;
  std::span<const unsigned char> bytes;
};
constexpr const char* kScriptType = "text/javascript; charset=utf-8";
constexpr const char* kJsonType = "application/json";
constexpr PageFile kFiles[] = {
    {"/", "text/html; charset=utf-8", kHtml},   {"/style.css", "text/css; charset=utf-8", kStyle},
    {"/page.js", kScriptType, kScript},         {"/diagram.js", kScriptType, kDiagramScript},
    {"/format.js", kScriptType, kFormatScript}, {"/icon.svg", "image/svg+xml", kIcon}};

HttpResponse refusal(int status, std::string_view reason) {
  return {.status = status, .body = str_cat(reason, '\n')};
}

/// A site can point its own name at 127.0.0.1, and its scripts then count as this page's. They cannot send
/// another name than their own.
bool names_loopback(std::string_view host) {
  if (host == "[::1]" || host.starts_with("[::1]:")) return true;
  const std::string name = ascii_lower(host.substr(0, host.find(':')));
  in_addr address{};
  return name == "localhost" ||
         (inet_pton(AF_INET, name.c_str(), &address) == 1 && ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET);
}

/// Browsers say who is asking; other programs send neither header.
bool comes_from_another_site(const HttpRequest& request) {
  const std::string_view site = request.header("Sec-Fetch-Site");
  if (!site.empty()) return site != "same-origin" && site != "none";
  const std::string_view origin = request.header("Origin");
  return !origin.empty() && !origin.ends_with(str_cat("://", request.header("Host")));
}

HttpResponse answer_about_query(Activity& activity, std::string_view rest, bool is_post) {
  int64_t number = 0;
  const char* end = rest.data() + rest.size();
  const std::string_view action(std::from_chars(rest.data(), end, number).ptr, end);
  if (action == "/cancel" && is_post)
    return activity.cancel(number) ? HttpResponse{} : refusal(409, "That query is not running.");
  if (const auto entry = activity.find(number); entry && action.empty() && !is_post)
    return {200, kJsonType, query_json(*entry)};
  return refusal(404, "There is no such query, or it is no longer kept.");
}
}  // namespace

HttpResponse answer_page_request(const ServerView& server, const Guard& guard, const HttpRequest& request) {
  if (guard.token.empty() && !names_loopback(request.header("Host")))
    return refusal(403, "Without a token, this server answers only to localhost and loopback addresses.");
  for (const PageFile& file : kFiles) {
    if (request.path == file.path && !request.is_post)
      return {200, file.content_type, std::string(file.bytes.begin(), file.bytes.end())};
  }
  if (comes_from_another_site(request)) return refusal(403, "Other sites may not use this server.");
  if (!guard.admits(request.header("Authorization"))) return refusal(401, "This server needs its token.");

  constexpr std::string_view kQueries = "/api/queries/";
  if (request.path.starts_with(kQueries))
    return answer_about_query(server.activity, request.path.substr(kQueries.size()), request.is_post);
  if (request.path == "/api/status" && !request.is_post) return {200, kJsonType, status_json(server)};
  if (request.path == "/metrics" && !request.is_post)
    return {200, "text/plain; version=0.0.4; charset=utf-8", metrics_text(server)};
  return refusal(404, "There is no such page.");
}
}  // namespace skiff
