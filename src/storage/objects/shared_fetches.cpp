#include "storage/objects/shared_fetches.h"

#include <mutex>

namespace skiff {
namespace {
struct Fetches {
  std::mutex mutex;
  std::multimap<std::pair<uint64_t, uint64_t>, std::weak_ptr<const Fetch>> by_version_and_offset;
};

Fetches& fetches() {
  static auto& all = *new Fetches();
  return all;
}
}  // namespace

std::shared_ptr<const Fetch> shared_fetch(uint64_t version, ByteRange range, FunctionRef<Buffer()> fetch) {
  constexpr int kNeighbours = 4;
  std::promise<Buffer> promise;
  std::vector<std::shared_ptr<const Fetch>> seen;  // The last holder of one takes the lock.
  std::unique_lock lock(fetches().mutex);
  auto& known = fetches().by_version_and_offset;
  auto place = known.upper_bound({version, range.offset});
  for (int i = 0;
       i < kNeighbours && version != 0 && place != known.begin() && (--place)->first.first == version; ++i) {
    const auto& other = seen.emplace_back(place->second.lock());
    if (other && other->range.offset + other->range.size >= range.offset + range.size) return other;
  }
  place = known.emplace(std::pair(version, range.offset), std::weak_ptr<const Fetch>());
  const std::shared_ptr<const Fetch> own(new Fetch{range, promise.get_future()}, [place](const Fetch* done) {
    delete done;
    const std::scoped_lock again(fetches().mutex);
    fetches().by_version_and_offset.erase(place);
  });
  place->second = own;
  lock.unlock();
  try {
    promise.set_value(fetch());
  } catch (...) {
    promise.set_exception(std::current_exception());
  }
  return own;
}
}  // namespace skiff
