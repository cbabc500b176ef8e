#pragma once
#include "codecs/xml/options.h"
#include "functions/json/given_options.h"

namespace skiff {
class FunctionRegistry;

void register_xml_functions(FunctionRegistry& registry);
void register_xpath(FunctionRegistry& registry);
/// An option that Spark does not know is ignored, as it is there; one that only Spark implements is refused.
XmlOptions read_xml_options(const OptionMap& given, RecordUse use, const SqlSettings& settings);
}  // namespace skiff
