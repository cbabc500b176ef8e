#include "monitor/query_record.h"

#include <algorithm>

#include "plan/text.h"

namespace skiff {
namespace {
constexpr size_t kMaxRuns = 8;
constexpr size_t kMaxDetailBytes = 1000;

void add_run(QueryTotals& totals, const Profile& profile) {
  int64_t peak_bytes = 0;
  for (const OperatorProfile& node : profile) {
    totals.nanos += node.nanos;
    totals.spilled_bytes += node.spilled_bytes;
    peak_bytes += node.peak_bytes;
  }
  totals.peak_bytes = std::max(totals.peak_bytes, peak_bytes);
  ++totals.runs;
}
}  // namespace

std::string shortened(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  while (bytes > 0 && (text[bytes] & 0xC0) == 0x80) --bytes;
  return str_cat(text.substr(0, bytes), "…");
}

QueryRecord::Run::Run(QueryRecord& record, const Query& query) : record_(record) {
  const std::scoped_lock lock(record_.mutex_);
  record_.running_ = &query;
}

QueryRecord::Run::~Run() {
  const std::scoped_lock lock(record_.mutex_);
  const Query* query = std::exchange(record_.running_, nullptr);
  if (!query) return;
  try {
    record_.ended_.push_back(record_.keeps_details_ ? record_.described(*query) : profile_of(*query));
  } catch (const std::exception&) {
    return;  // Short of memory. The query's own outcome matters more than its profile.
  }
  add_run(record_.totals_, record_.ended_.back());
  if (record_.ended_.size() > kMaxRuns) record_.ended_.pop_front();
}

Profile QueryRecord::described(const Query& query) const {
  Profile profile = profile_of(query, node_details);
  for (OperatorProfile& node : profile)
    node.details = shortened(secrets_.hide(node.details), kMaxDetailBytes);
  return profile;
}

std::shared_ptr<QueryRecord> QueryRecord::copy() const {
  auto other = std::make_shared<QueryRecord>();
  const std::scoped_lock lock(mutex_);
  std::tie(other->secrets_, other->keeps_details_, other->ended_, other->totals_) =
      std::tie(secrets_, keeps_details_, ended_, totals_);
  return other;
}

void QueryRecord::keep_details() {
  const std::scoped_lock lock(mutex_);
  keeps_details_ = true;
}

void QueryRecord::note_secrets(const Secrets& more) {
  const std::scoped_lock lock(mutex_);
  secrets_.note_all(more);
}

Secrets QueryRecord::secrets() const {
  const std::scoped_lock lock(mutex_);
  return secrets_;
}

Profile QueryRecord::latest() const {
  const std::scoped_lock lock(mutex_);
  if (running_) return profile_of(*running_);
  return ended_.empty() ? Profile() : ended_.back();
}

std::vector<Profile> QueryRecord::runs() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Profile> all(ended_.begin(), ended_.end());
  if (running_) all.push_back(described(*running_));
  return all;
}

QueryTotals QueryRecord::totals() const {
  const std::scoped_lock lock(mutex_);
  QueryTotals totals = totals_;
  if (!running_) return totals;
  const Profile profile = profile_of(*running_);
  add_run(totals, profile);
  for (const OperatorProfile& node : profile) totals.used_bytes += node.used_bytes;
  return totals;
}

size_t QueryRecord::byte_size() const {
  const std::scoped_lock lock(mutex_);
  size_t bytes = sizeof(*this);
  for (const Profile& profile : ended_) {
    for (const OperatorProfile& node : profile) bytes += sizeof(node) + node.details.size();
  }
  return bytes;
}
}  // namespace skiff
