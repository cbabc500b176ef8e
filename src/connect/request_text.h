#pragma once
#include <google/protobuf/message.h>

#include <string>

#include "monitor/secrets.h"

namespace skiff {
/// A request in a few words: its SQL text, or its DataFrame steps such as `read parquet → filter → count`.
/// Notes the secrets in its options, paths and SQL, which the text may still hold.
std::string request_text(const google::protobuf::Message& request, Secrets& secrets);
}  // namespace skiff
