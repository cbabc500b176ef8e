#include "session/parsed_rows.h"

#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "formats/records/charset.h"
#include "formats/records/record_input.h"
#include "plan/plans.h"

namespace skiff {
namespace {
/// A folder that only this user can enter, for as long as the object lives.
class ScratchFolder {
 public:
  ScratchFolder() : path_(std::filesystem::temp_directory_path() / "skiff-rows-XXXXXX") {
    if (::mkdtemp(path_.data()) == nullptr) throw std::system_error(errno, std::generic_category(), path_);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

void store_strings(Statement& statement, const PlanPtr& strings, const Location& target) {
  const std::unique_ptr<OutputFile> file = target.storage->create(target.path);
  statement.run(strings, [&](const Batch& batch) {
    const Vector& column = *batch.columns[0];
    std::string bytes;
    for (RowIndex row = 0; row < batch.rows; ++row) {
      if (column.flat().is_null(column.flat_row(row))) continue;
      const std::string_view text = column.flat().data<StringView>()[column.flat_row(row)].view();
      bytes.append(is_utf8(text) ? text : repaired_utf8(text)).append(kRowSeparator);
    }
    file->write({reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
  });
  file->close();
}
}  // namespace

// The strings go through a file, so that inference, the modes and the threads are those of files.
TablePtr parse_rows(Statement& statement, const PlanPtr& strings, FileRead read) {
  const Schema columns = schema_of(*strings);
  if (columns.size() != 1) {
    throw SparkError(ErrorKind::kAnalysis, "DATAFRAME_INPUT_NOT_SINGLE_COLUMN",
                     str_cat("The rows to parse must have one column, not ", columns.size(), '.'));
  }
  if (!columns[0].type.is(TypeId::kString)) {
    throw SparkError(ErrorKind::kAnalysis, "DATAFRAME_INPUT_NOT_STRING_TYPE",
                     str_cat("The rows to parse must be strings, not ", columns[0].type.sql(), '.'));
  }
  const ScratchFolder folder;
  read.paths = {folder.path() + "/rows"};
  store_strings(statement, strings, locate(read.paths[0]));
  read.options["linesep"] = kRowSeparator;
  read.options["multiline"] = "false";
  read.options["encoding"] = "UTF-8";
  return statement.keep(make_scan(open_files(read, statement.settings())));
}
}  // namespace skiff
