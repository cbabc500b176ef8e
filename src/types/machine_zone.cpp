#include "types/machine_zone.h"

#include <unicode/timezone.h>

#include "types/time_zone.h"

namespace skiff {
std::string machine_time_zone() {
  const std::unique_ptr<icu::TimeZone> zone(icu::TimeZone::createDefault());
  icu::UnicodeString id;
  std::string name;
  zone->getID(id).toUTF8String(name);
  return TimeZone::find(name) ? name : "UTC";
}
}  // namespace skiff
