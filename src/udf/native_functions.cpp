#include "udf/native_functions.h"

#include <arrow/array/array_base.h>
#include <arrow/c/abi.h>
#include <arrow/c/bridge.h>
#include <arrow/c/helpers.h>
#include <arrow/type.h>
#include <dlfcn.h>

#include <filesystem>

#include "functions/added.h"
#include "functions/scalar.h"
#include "sql/parser.h"
#include "udf/skiff_udf.h"
#include "vector/arrow_export.h"
#include "vector/arrow_import.h"
#include "vector/arrow_status.h"

namespace skiff {
namespace {
/// Released with it, unless Arrow has taken it.
struct OwnedArray : ArrowArray {
  OwnedArray() : ArrowArray{} {}
  OwnedArray(const OwnedArray&) = delete;
  ~OwnedArray() { ArrowArrayRelease(this); }
};

Kernel native_kernel(const SkiffFunction& function, const Schema& parameters, const Type& type) {
  return [&function, encoder = ArrowEncoder(parameters, {}),
          arrow_type =
              ArrowEncoder({{"result", type}}, {}).arrow_schema()->field(0)->type()](const KernelCall& call) {
    const Batch rows{{call.arguments.begin(), call.arguments.end()}, call.rows};
    OwnedArray arguments;
    OwnedArray result;
    check_arrow(arrow::ExportRecordBatch(*encoder.record_batch({&rows, 1}), &arguments));
    const char* failure = function.call(&arguments, &result);
    if (!failure && result.length != call.rows) failure = "it gave another number of rows than it was given";
    if (failure) {
      throw SparkError(ErrorKind::kSpark, "FAILED_EXECUTE_UDF",
                       str_cat("The native function ", function.name, " failed: ", failure));
    }
    return import_column(*check_arrow(arrow::ImportArray(&result, arrow_type)), call.type);
  };
}

void add_native(const SkiffFunction& function) {
  const std::string_view name = function.name;
  const auto refusal = [&](std::string_view reason) {
    return SparkError(ErrorKind::kIllegalArgument, "", str_cat("the function ", name, ' ', reason));
  };
  if (name != ascii_lower(name)) throw refusal("needs a name in lower case.");
  if (FunctionRegistry::builtin().find(name)) throw refusal("exists already.");
  if (!function.parameters || !function.result || !function.call)
    throw refusal("needs parameters, a result and a call.");
  const Schema parameters = parse_type(str_cat("STRUCT<", function.parameters, '>'), {}).fields();
  const Type type = parse_type(function.result, {});
  std::vector<Type> types;
  for (const Field& parameter : parameters) types.push_back(parameter.type);
  add_function_at_start(name,
                        fixed(function.description ? function.description : "", types, type,
                              native_kernel(function, parameters, type), kNullable | kRaises | kSeesNulls));
}
}  // namespace

void load_native_functions(const std::string& library) {
  const auto failure = [&](std::string_view reason) {
    return SparkError(ErrorKind::kIllegalArgument, "", str_cat("Cannot load ", library, ": ", reason));
  };
  void* handle = dlopen(std::filesystem::absolute(library).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = handle ? dlsym(handle, "skiff_functions_v1") : nullptr;
  if (!entry) throw failure(dlerror());
  try {
    const SkiffFunction* function = reinterpret_cast<decltype(&skiff_functions_v1)>(entry)();
    for (; function && function->name; ++function) add_native(*function);
  } catch (const SparkError& error) {
    throw failure(error.message());
  }
}
}  // namespace skiff
