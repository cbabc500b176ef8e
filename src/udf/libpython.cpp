#include "udf/libpython.h"

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <future>

#include "plan/python.h"
#include "udf/python_process.h"

namespace skiff {
namespace {
SparkError cannot_embed(std::string_view reason) {
  return python_exception(
      str_cat("skiff.inProcessUdfs needs Python 3.12 or later with a shared libpython, and ", worker_python(),
              " will not do: ", reason));
}

/// The executable and the library, with a NUL between them; or why there is none.
std::string ask_for_paths() {
  const auto [process, socket] = start_python("skiff.embedded.library");
  std::string answer;
  std::array<char, 4096> bytes{};
  for (ssize_t size = 0; (size = read(socket.number(), bytes.data(), bytes.size())) > 0;)
    answer.append(bytes.data(), size);
  waitpid(process, nullptr, 0);
  return answer;
}

LibPython load() {
  const std::string paths = ask_for_paths();
  if (!paths.contains('\0')) throw cannot_embed(paths.empty() ? "it cannot import skiff." : paths);
  // Extension modules expect Python's symbols to be global.
  void* library = dlopen(&paths[paths.find('\0') + 1], RTLD_NOW | RTLD_GLOBAL);
  if (!library) throw cannot_embed(dlerror());
  const LibPython python{library};
  python.set_program_name(python.decode_locale(paths.c_str(), nullptr));  // It finds its environment by this.
  python.initialize(0);
  // All interpreters share its types, which must not lie in the heap of one that ends.
  if (!python.import("datetime")) python.drop_reference(python.take_exception());
  python.leave();
  return python;
}
}  // namespace

LibPython::Symbol LibPython::find(const char* name) const {
  void* address = dlsym(library, name);
  if (!address) throw cannot_embed(dlerror());
  return {address};
}

const LibPython& LibPython::get() {
  // On a thread of its own, which Python then takes for its main one.
  static const LibPython kPython = std::async(std::launch::async, load).get();
  return kPython;
}
}  // namespace skiff
