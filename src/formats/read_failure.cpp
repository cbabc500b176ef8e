#include "formats/read_failure.h"

#include <new>
#include <system_error>

#include "errors/spark_error.h"

namespace skiff {
void rethrow_naming_file(const std::string& uri, const char* subclass) {
  const auto failure = [&](const char* kind, std::string_view cause) {
    return SparkError(ErrorKind::kSpark, str_cat("FAILED_READ_FILE.", kind),
                      str_cat("Could not read ", uri, ": ", cause, '.'), {{"path", uri}});
  };
  try {
    throw;
  } catch (const SparkError& error) {
    SparkError::Parameters parameters = error.parameters();
    parameters.emplace_back("path", uri);
    throw SparkError(error.kind(), error.condition(), str_cat(error.message(), " The file is ", uri, '.'),
                     std::move(parameters));
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::no_such_file_or_directory) throw failure(subclass, error.what());
    throw failure("FILE_NOT_EXIST", "it is gone. If the data was rewritten, read it anew");
  } catch (const std::bad_alloc&) {
    throw failure(subclass, "it needs more memory than there is");
  } catch (const std::exception& error) {
    throw failure(subclass, error.what());
  }
}

IgnoredFailures IgnoredFailures::of(const Options& options) {
  return {.corrupt = options.flag({"ignoreCorruptFiles", "spark.sql.files.ignoreCorruptFiles"}, false),
          .missing = options.flag({"ignoreMissingFiles", "spark.sql.files.ignoreMissingFiles"}, false)};
}

void IgnoredFailures::pass_or_rethrow(const std::string& uri, const char* subclass) const {
  bool passes = false;
  try {
    throw;
  } catch (const SparkError& error) {
    passes = corrupt && error.condition().starts_with("FAILED_READ_FILE");
  } catch (const std::system_error& error) {
    // A lack of permission, descriptors or memory says nothing of the file.
    passes = error.code() == std::errc::no_such_file_or_directory
                 ? missing
                 : corrupt && error.code() == std::errc::no_message_available;
  } catch (const std::bad_alloc&) {
    passes = false;
  } catch (const std::exception&) {
    passes = corrupt;
  }
  if (!passes) rethrow_naming_file(uri, subclass);
}
}  // namespace skiff
