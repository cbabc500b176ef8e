#pragma once
#include <atomic>
#include <span>

#include "plan/python_host.h"
#include "udf/libpython.h"

namespace skiff {
class VectorBuilder;

/// A task's row functions, loaded in the subinterpreter of this thread, which holds its GIL throughout.
class EmbeddedCalls {
 public:
  /// Whether the calls are of the kind and the types that can run here.
  static bool suit(const Exprs& calls);

  /// `description` is the task's.
  EmbeddedCalls(Exprs calls, const std::string& description, const std::string& artifacts);
  /// False if a function needs what only a worker has, such as numpy or an accumulator.
  bool loaded() const { return !functions_.empty(); }
  /// A column for each call. Throws once `stopped` is set.
  Batch run(const Batch& arguments, const std::atomic<bool>& stopped) const;

 private:
  struct Drop {
    const LibPython* python;
    void operator()(LibPython::Object* object) const { python->drop_reference(object); }
  };
  using Reference = std::unique_ptr<LibPython::Object, Drop>;
  struct Function {
    Reference call;
    Reference fit;  ///< Makes a result of another type one of the declared type, or None.
  };

  /// Takes a new reference, or throws the Python exception that null stands for.
  Reference own(LibPython::Object* object) const;
  Reference call(const Reference& function, std::span<const Reference> arguments) const;
  std::string_view text_of(const Reference& text) const;
  Reference to_python(const Vector& vector, RowIndex row) const;
  /// False if the value is not exactly of the builder's type.
  bool append(VectorBuilder& column, TypeId type, const Reference& value) const;

  const LibPython& python_ = LibPython::get();
  Exprs calls_;
  Reference describe_;
  std::vector<Function> functions_;
};
}  // namespace skiff
