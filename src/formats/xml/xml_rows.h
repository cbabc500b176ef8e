#pragma once
#include "formats/records/record_input.h"

namespace skiff {
/// The outermost elements named `row_tag`, each with its tags. The rest of the file is not checked.
std::unique_ptr<RecordSource> read_xml_rows(RecordInput input, std::string row_tag);
}  // namespace skiff
