#pragma once
#include "formats/file_format.h"

// ORC, through the ORC library. Its names are spelled `::orc`.
namespace skiff::orc {
FileOpener make_opener(const Options& options);
std::unique_ptr<FileEncoder> make_encoder(const Schema& schema, const Options& options);
/// Points the library at the zone files that lie beside it. Call it before any other thread starts.
void use_shipped_time_zones();
}  // namespace skiff::orc
