#include "sources/partition_folders.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include "casts/cast.h"
#include "errors/spark_error.h"
#include "formats/file_format.h"
#include "types/datetime_text.h"
#include "types/decimal.h"
#include "types/real_text.h"
#include "vector/builder.h"

namespace skiff {
namespace {
constexpr std::string_view kNullFolderValue = "__HIVE_DEFAULT_PARTITION__";

std::string escape_folder_text(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string escaped;
  for (const char letter : text) {
    const auto byte = static_cast<uint8_t>(letter);
    if (byte < 0x20 || std::string_view("\"#%'*/:=?\\\x7f{[]^").contains(letter)) {
      escaped += {'%', kDigits[byte >> 4], kDigits[byte & 15]};
    } else {
      escaped += letter;
    }
  }
  return escaped;
}

std::string unescape_folder_text(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    if (text[i] != '%' || i + 2 >= text.size() ||
        std::from_chars(&text[i + 1], &text[i + 2] + 1, byte, 16).ptr != &text[i + 2] + 1) {
      plain += text[i];
      continue;
    }
    // Spark takes each escape for a character, not for a byte of one.
    if (byte >= 0x80) plain += static_cast<char>(0xc0 | (byte >> 6));
    plain += static_cast<char>(byte >= 0x80 ? byte & 0xbf : byte);
    i += 2;
  }
  return plain;
}

Value cast_folder_value(const Value& value, const Type& type, const SqlSettings& settings) {
  if (value.type() == type) return value;
  if (!can_cast(value.type(), type, CastMode::kTry)) return Value(type);
  const std::array arguments{vector_of(value.type(), {&value, 1})};
  const CastKernel cast = make_cast_kernel(value.type(), type, CastMode::kTry, settings);
  return value_at(*cast.kernel({.arguments = arguments, .rows = 1, .type = type}), 0);
}

/// Whether `text` is `shape` with a digit for each 0.
bool has_digit_shape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text, shape, [](char letter, char wanted) {
    return wanted == '0' ? letter >= '0' && letter <= '9' : letter == wanted;
  });
}

Type infer_folder_type(std::string_view text, const SqlSettings& settings) {
  if (text == kNullFolderValue) return TypeId::kNull;
  if (const std::optional<DecimalText> number = parse_decimal(text); number && number->exponent >= 0) {
    if (const std::optional<Int128> value = number->at_scale(0)) {
      const bool is_plain = text.find_first_of(".eE") == std::string_view::npos;
      if (is_plain && *value == static_cast<int32_t>(*value)) return TypeId::kInt;
      if (is_plain && *value == static_cast<int64_t>(*value)) return TypeId::kLong;
      return Type::decimal(count_digits(*value), 0);
    }
  }
  // Java reads only these spellings of the words that a cast reads in any case.
  const bool is_java_double = text.find_first_of("nN") == std::string_view::npos || text.ends_with("NaN") ||
                              text.ends_with("Infinity");
  if (is_java_double && parse_double(text)) return TypeId::kDouble;
  if (has_digit_shape(text, "0000-00-00") && parse_date(text)) return TypeId::kDate;
  if ((has_digit_shape(text, "0000-00-00 00:00:00") || has_digit_shape(text, "0000-00-00 00:00:00.0")) &&
      parse_timestamp_ntz(text)) {
    return settings.timestamp_type;
  }
  if (has_digit_shape(text, "00:00:00") && parse_time(text)) return Type::time(6);
  return TypeId::kString;
}

/// The type that holds both without loss.
Type wider_folder_type(Type left, Type right) {
  if (left.id() > right.id()) std::swap(left, right);
  if (left == right || left.is(TypeId::kNull)) return right;
  if (left.is(TypeId::kInt) && (right.is(TypeId::kLong) || right.is(TypeId::kDouble))) return right;
  if (right.is(TypeId::kDecimal) && !left.is(TypeId::kDouble)) {
    return Type::decimal(std::max(decimal_type_for(left).precision(), right.precision()), 0);
  }
  if (left.is(TypeId::kDate) && (right.is(TypeId::kTimestamp) || right.is(TypeId::kTimestampNtz)))
    return right;
  return TypeId::kString;
}

/// The `column=value` folders above some files, outermost first.
struct FolderPath {
  std::vector<std::string> names;
  std::vector<std::string> values;
  std::string base;  ///< What lies above them; the whole path if there are none.
};

FolderPath parse_folders(std::string_view folder, const std::set<std::string, std::less<>>& bases) {
  FolderPath path;
  std::string_view rest = folder;
  for (; !rest.empty() && !bases.contains(rest); rest = parent_folder(rest)) {
    const std::string_view name = file_name(rest);
    const size_t equals = name.find('=');
    if (equals == std::string_view::npos) {
      if (!path.names.empty()) break;
      continue;
    }
    if (equals == 0 || equals + 1 == name.size()) {
      throw SparkError(ErrorKind::kRuntime,
                       equals == 0 ? "EMPTY_PARTITION_COLUMN_NAME" : "EMPTY_PARTITION_COLUMN_VALUE",
                       str_cat("The folder ", rest, " needs both a name and a value around its '='."));
    }
    path.names.insert(path.names.begin(), unescape_folder_text(name.substr(0, equals)));
    path.values.insert(path.values.begin(), unescape_folder_text(name.substr(equals + 1)));
  }
  path.base = path.names.empty() ? folder : rest;
  return path;
}

std::set<std::string, std::less<>> base_folders(const FileListing& listing, const Options& options) {
  std::set<std::string, std::less<>> bases;
  if (const std::optional<std::string> given = options.text({.option = "basePath"})) {
    const std::string base = locate(*given, options.settings().overrides, options.given()).path;
    for (const FileStatus& root : listing.roots) {
      if (base == "/" || str_cat(root.path, '/').starts_with(base + '/')) continue;
      throw SparkError(ErrorKind::kIllegalArgument, "INVALID_PARAMETER_VALUE",
                       str_cat("The basePath ", base, " does not hold ", root.path, '.'));
    }
    return {base};
  }
  for (const FileStatus& root : listing.roots)
    bases.emplace(root.is_folder ? root.path : parent_folder(root.path));
  return bases;
}

void check_one_layout(std::span<const FolderPath> folders, const FolderPath& model, bool case_sensitive) {
  for (const FolderPath& folder : folders) {
    if (folder.base != model.base) {
      throw SparkError(ErrorKind::kRuntime, "CONFLICTING_DIRECTORY_STRUCTURES",
                       str_cat("The folders ", model.base, " and ", folder.base,
                               " look like different tables. Read them apart, or set the option basePath."));
    }
    const auto same = [&](const std::string& left, const std::string& right) {
      return same_name(left, right, case_sensitive);
    };
    if (!folder.names.empty() && !std::ranges::equal(folder.names, model.names, same)) {
      throw SparkError(ErrorKind::kRuntime, "CONFLICTING_PARTITION_COLUMN_NAMES",
                       str_cat("Under ", model.base, " some folders are partitioned by (",
                               str_join(model.names, ", ", std::identity()), ") and some by (",
                               str_join(folder.names, ", ", std::identity()), ")."));
    }
  }
}

Field partition_column(std::span<const FolderPath> folders, size_t index, const std::string& name,
                       const Schema& given, const Options& options) {
  for (const Field& field : given) {
    if (same_name(field.name, name, options.settings().case_sensitive)) return field;
  }
  Field column{.name = name, .type = TypeId::kString};
  if (!options.flag({.setting = "spark.sql.sources.partitionColumnTypeInference.enabled"}, true))
    return column;
  column.type = TypeId::kNull;
  for (const FolderPath& folder : folders) {
    if (folder.names.empty()) continue;
    column.type = wider_folder_type(column.type, infer_folder_type(folder.values[index], options.settings()));
  }
  return column;
}

Value partition_value(const std::string& text, const Field& column, const SqlSettings& settings) {
  if (text == kNullFolderValue) return Value(column.type);
  Value value = cast_folder_value(Value::of_string(text), column.type, settings);
  if (!value.is_null()) return value;
  throw SparkError(ErrorKind::kRuntime, "INVALID_PARTITION_VALUE",
                   str_cat("The folder value '", text, "' of the column `", column.name, "` is no ",
                           column.type.sql(), '.'));
}
}  // namespace

PartitionedFiles discover_partitions(const FileListing& listing, const Schema& given,
                                     const Options& options) {
  const bool is_recursive = options.flag({.option = "recursiveFileLookup"}, false);
  const auto bases = base_folders(listing, options);
  std::map<std::string_view, size_t> folder_numbers;
  std::vector<FolderPath> folders;
  for (const ListedFile& file : listing.files) {
    const std::string_view folder = parent_folder(file.status.path);
    if (!is_recursive && folder_numbers.emplace(folder, folders.size()).second)
      folders.push_back(parse_folders(folder, bases));
  }
  PartitionedFiles result;
  result.partitions.resize(folders.size());
  const auto model =
      std::ranges::find_if(folders, [](const FolderPath& folder) { return !folder.names.empty(); });
  if (model == folders.end()) {
    result.partitions.resize(1);
    for (const ListedFile& file : listing.files) {
      if (is_recursive || !file.is_nested) result.files.push_back({.status = file.status});
    }
    return result;
  }

  SqlSettings settings = options.settings();
  settings.time_zone = options.text({.option = "timeZone"}).value_or(settings.time_zone);
  check_one_layout(folders, *model, settings.case_sensitive);
  for (size_t i = 0; i < model->names.size(); ++i) {
    result.columns.push_back(partition_column(folders, i, model->names[i], given, options));
    for (size_t folder = 0; folder < folders.size(); ++folder) {
      if (folders[folder].names.empty()) continue;
      result.partitions[folder].push_back(
          partition_value(folders[folder].values[i], result.columns[i], settings));
    }
  }
  // Spark reads a file once for each path that leads to it, unless the table is partitioned.
  std::set<std::string_view> seen;
  for (const ListedFile& file : listing.files) {
    if (!seen.insert(file.status.path).second) continue;
    const size_t folder = folder_numbers[parent_folder(file.status.path)];
    if (!folders[folder].names.empty()) result.files.push_back({.status = file.status, .partition = folder});
  }
  return result;
}

std::string partition_folder_name(std::string_view column, const Value& value, const SqlSettings& settings) {
  const std::string text = value.is_null() ? "" : cast_folder_value(value, TypeId::kString, settings).bytes();
  return str_cat(escape_folder_text(column), '=',
                 text.empty() ? std::string(kNullFolderValue) : escape_folder_text(text));
}

std::vector<Value> partition_folder_values(std::string_view folders, const Schema& columns,
                                           const SqlSettings& settings) {
  std::vector<Value> values;
  for (const Field& column : columns) {
    folders.remove_prefix(folders.find('=') + 1);
    const std::string_view text = folders.substr(0, folders.find('/'));
    values.push_back(partition_value(unescape_folder_text(text), column, settings));
    folders.remove_prefix(text.size());
  }
  return values;
}
}  // namespace skiff
