#include "session/known_settings.h"

#include <algorithm>

namespace skiff {
namespace {
using enum Accepts;

constexpr KnownSetting kKnownSettings[] = {
    // Honoured.
    {"spark.sql.cteRecursionLevelLimit", "100", kAnything},
    {"spark.sql.cteRecursionRowLimit", "1000000", kAnything},
    {"spark.sql.legacy.identifierClause", "false", kBoolean},
    {"spark.sql.legacy.parser.havingWithoutGroupByAsWhere", "false", kBoolean},
    {"spark.sql.legacy.setopsPrecedence.enabled", "false", kBoolean},
    {"spark.sql.parser.singleCharacterPipeOperator.enabled", "true", kBoolean},
    {"spark.sql.legacy.ctePrecedencePolicy", "CORRECTED", kAnything},
    {"spark.sql.parser.quotedRegexColumnNames", "false", kBoolean},
    {"spark.sql.ansi.relationPrecedence", "false", kBoolean},
    {"spark.sql.ansi.enforceReservedKeywords", "false", kBoolean},
    {"spark.sql.ansi.enabled", "true", kBoolean},
    {"spark.sql.ansi.doubleQuotedIdentifiers", "false", kBoolean},
    {"spark.sql.caseSensitive", "false", kBoolean},
    {"spark.sql.legacy.sizeOfNull", "true", kBoolean},
    {"spark.sql.legacy.javaCharsets", "false", kBoolean},
    {"spark.sql.legacy.codingErrorAction", "false", kBoolean},
    {"spark.sql.function.concatBinaryAsString", "false", kBoolean},
    {"spark.sql.function.eltOutputAsString", "false", kBoolean},
    {"spark.sql.legacy.raiseErrorWithoutErrorClass", "false", kBoolean},
    {"spark.sql.legacy.negativeIndexInArrayInsert", "false", kBoolean},
    {"spark.sql.chunkBase64String.enabled", "true", kBoolean},
    {"spark.sql.binaryOutputStyle", "", kAnything},
    {"spark.sql.legacy.histogramNumericPropagateInputType", "true", kBoolean},
    {"spark.sql.mapKeyDedupPolicy", "EXCEPTION", kAnything},
    {"spark.sql.groupByOrdinal", "true", kBoolean},
    {"spark.sql.orderByOrdinal", "true", kBoolean},
    {"spark.sql.legacy.interval.enabled", "false", kBoolean},
    {"spark.sql.parser.escapedStringLiterals", "false", kBoolean},
    {"spark.sql.session.timeZone", "UTC", kTimeZone},
    {"spark.sql.shuffle.partitions", "200", kPositiveInteger},
    {"spark.sql.sources.default", "parquet", kAnything},
    {"spark.sql.timestampType", "TIMESTAMP_LTZ", kTimestampType},
    {"spark.sql.execution.arrow.useLargeVarTypes", "false", kBoolean},
    {"spark.sql.decimalOperations.allowPrecisionLoss", "true", kBoolean},
    {"spark.sql.legacy.parquet.nanosAsLong", "false", kBoolean},
    {"spark.sql.parquet.compression.codec", "snappy", kAnything},
    {"spark.sql.sources.partitionColumnTypeInference.enabled", "true", kBoolean},
    {"spark.sql.sources.partitionOverwriteMode", "STATIC", kAnything},
    {"spark.sql.variable.substitute", "true", kBoolean},
    {"skiff.batchRows", "4096", kPositiveInteger},
    {"skiff.forceSpill", "false", kBoolean},
    {"skiff.optimizer", "true", kBoolean},
    // Read by the client.
    {"spark.connect.session.planCompression.threshold", "-1", kOnlyDefault},
    {"spark.connect.session.planCompression.defaultAlgorithm", "NONE", kOnlyDefault},
    {"spark.sql.connect.serverStacktrace.enabled", "false", kBoolean},
    {"spark.sql.execution.arrow.pyspark.enabled", "true", kBoolean},
    {"spark.sql.execution.arrow.pyspark.fallback.enabled", "true", kBoolean},
    {"spark.sql.execution.arrow.pyspark.selfDestruct.enabled", "false", kBoolean},
    {"spark.sql.execution.pandas.convertToArrowArraySafely", "true", kBoolean},
    {"spark.sql.execution.pandas.inferPandasDictAsMap", "false", kBoolean},
    {"spark.sql.execution.pandas.structHandlingMode", "legacy", kAnything},
    {"spark.sql.execution.pyspark.binaryAsBytes", "true", kBoolean},
    {"spark.sql.execution.pythonUDF.arrow.enabled", "true", kBoolean},
    {"spark.sql.execution.pythonUDTF.arrow.enabled", "true", kBoolean},
    {"spark.sql.pyspark.inferNestedDictAsStruct.enabled", "false", kBoolean},
    {"spark.sql.pyspark.jvmStacktrace.enabled", "false", kBoolean},
    {"spark.sql.pyspark.legacy.inferArrayTypeFromFirstElement.enabled", "false", kBoolean},
    {"spark.sql.pyspark.legacy.inferMapTypeFromFirstPair.enabled", "false", kBoolean},
    {"spark.sql.repl.eagerEval.enabled", "false", kBoolean},
    {"spark.sql.repl.eagerEval.maxNumRows", "20", kAnything},
    {"spark.sql.repl.eagerEval.truncate", "20", kAnything},
    {"spark.sql.session.localRelationBatchOfChunksSizeBytes", "1073741824", kAnything},
    {"spark.sql.session.localRelationCacheThreshold", "1048576", kAnything},
    {"spark.sql.session.localRelationChunkSizeBytes", "16777216", kAnything},
    {"spark.sql.session.localRelationChunkSizeRows", "10000", kPositiveInteger},
    {"spark.sql.session.localRelationSizeLimit", "3221225472", kAnything},
    // Tuning that has no effect here, listed because programs read it back.
    {"spark.sql.adaptive.enabled", "true", kBoolean},
    {"spark.sql.autoBroadcastJoinThreshold", "10485760b", kAnything},
    {"spark.sql.execution.arrow.maxRecordsPerBatch", "10000", kAnything},
    // Refused unless left as they are.
    {"spark.sql.crossJoin.enabled", "true", kOnlyDefault},
    {"spark.sql.files.ignoreCorruptFiles", "false", kOnlyDefault},
    {"spark.sql.files.ignoreMissingFiles", "false", kOnlyDefault},
    {"spark.sql.groupByAliases", "true", kOnlyDefault},
    {"spark.sql.json.enableExactStringParsing", "true", kOnlyDefault},
    {"spark.sql.json.enablePartialResults", "true", kOnlyDefault},
    {"spark.sql.lateralColumnAlias.enableImplicitResolution", "true", kOnlyDefault},
    {"spark.sql.legacy.timeParserPolicy", "CORRECTED", kOnlyDefault},
    {"spark.sql.preserveCharVarcharTypeInfo", "false", kOnlyDefault},
    {"spark.sql.retainGroupColumns", "true", kOnlyDefault},
    {"spark.sql.storeAssignmentPolicy", "ANSI", kOnlyDefault},
};
}  // namespace

const KnownSetting* find_known_setting(std::string_view key) {
  const auto* found = std::ranges::find(kKnownSettings, key, &KnownSetting::key);
  return found == std::end(kKnownSettings) ? nullptr : found;
}
}  // namespace skiff
