#pragma once
#include "monitor/http_server.h"
#include "monitor/reports.h"

namespace skiff {
/// The web page's files, the data behind it, and the metrics. The files are the same for every server, so
/// only they are given without the token.
HttpResponse answer_page_request(const ServerView& server, const Guard& guard, const HttpRequest& request);
}  // namespace skiff
