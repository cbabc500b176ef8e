#pragma once
#include <cstddef>
#include <cstdint>

namespace skiff {
/// The part of Python's C API that Skiff uses, from the shared library of the workers' Python. Nothing here
/// depends on the version, from 3.12 on, so the server is built without Python.
struct LibPython {
  struct Object;
  struct Thread;
  struct Interpreter;
  struct Status {
    int type;  ///< 0 for success.
    const char* function;
    const char* message;
    int exit_code;
  };
  struct InterpreterConfig {
    int use_main_obmalloc = 0;
    int allow_fork = 0;
    int allow_exec = 0;
    int allow_threads = 1;
    int allow_daemon_threads = 0;
    int check_multi_interp_extensions = 1;
    int gil = 2;  ///< Its own.
  };

  /// Loads and starts Python at first use, for the rest of the process's life. Throws SparkError.
  static const LibPython& get();

  void* library;
  /// Takes any symbol's type.
  struct Symbol {
    void* address;
    template <class T>
    operator T*() const {
      return reinterpret_cast<T*>(address);
    }
  };
  Symbol find(const char* name) const;

  void (*set_program_name)(const wchar_t*) = find("Py_SetProgramName");
  wchar_t* (*decode_locale)(const char*, size_t*) = find("Py_DecodeLocale");
  void (*initialize)(int) = find("Py_InitializeEx");
  Interpreter* (*main_interpreter)() = find("PyInterpreterState_Main");
  Interpreter* (*interpreter_of)(Thread*) = find("PyThreadState_GetInterpreter");
  Status (*new_interpreter)(Thread**, const InterpreterConfig*) = find("Py_NewInterpreterFromConfig");
  void (*end_interpreter)(Thread*) = find("Py_EndInterpreter");
  Thread* (*new_thread)(Interpreter*) = find("PyThreadState_New");
  Thread* (*leave)() = find("PyEval_SaveThread");
  void (*enter)(Thread*) = find("PyEval_RestoreThread");
  void (*clear_thread)(Thread*) = find("PyThreadState_Clear");
  void (*delete_current_thread)() = find("PyThreadState_DeleteCurrent");
  int (*raise_in_thread)(unsigned long, Object*) = find("PyThreadState_SetAsyncExc");

  Object* (*import)(const char*) = find("PyImport_ImportModule");
  Object* (*attribute)(Object*, const char*) = find("PyObject_GetAttrString");
  Object* (*call)(Object*, Object* const*, size_t, Object*) = find("PyObject_Vectorcall");
  Object* (*item)(Object*, ptrdiff_t) = find("PySequence_GetItem");
  Object* (*type_of)(Object*) = find("PyObject_Type");
  Object* (*repr)(Object*) = find("PyObject_Repr");
  Object* (*take_exception)() = find("PyErr_GetRaisedException");
  void (*add_reference)(Object*) = find("Py_IncRef");
  void (*drop_reference)(Object*) = find("Py_DecRef");

  Object* (*from_bool)(long) = find("PyBool_FromLong");
  Object* (*from_long)(int64_t) = find("PyLong_FromLong");
  Object* (*from_double)(double) = find("PyFloat_FromDouble");
  Object* (*from_text)(const char*, ptrdiff_t, const char*) = find("PyUnicode_DecodeUTF8");
  Object* (*from_bytes)(const char*, ptrdiff_t) = find("PyBytes_FromStringAndSize");
  int64_t (*to_long)(Object*, int*) = find("PyLong_AsLongAndOverflow");
  double (*to_double)(Object*) = find("PyFloat_AsDouble");
  const char* (*to_text)(Object*, ptrdiff_t*) = find("PyUnicode_AsUTF8AndSize");

  Object* none = find("_Py_NoneStruct");
  Object* true_value = find("_Py_TrueStruct");
  Object* bool_type = find("PyBool_Type");
  Object* long_type = find("PyLong_Type");
  Object* double_type = find("PyFloat_Type");
  Object* text_type = find("PyUnicode_Type");
  Object** interrupt = find("PyExc_KeyboardInterrupt");
};
}  // namespace skiff
