/* Native functions for Skiff. A shared library defines `skiff_functions_v1`, and the server is started with
 * `--native-udfs LIBRARY`. This header needs nothing else, in C or C++. */
#pragma once
#include <stdint.h> /* NOLINT(modernize-deprecated-headers) */

#ifdef __cplusplus
extern "C" {
#endif

/* From https://arrow.apache.org/docs/format/CDataInterface.html. To use a library of Arrow's beside this
 * header, include that first. */
#ifndef ARROW_C_DATA_INTERFACE
struct ArrowArray {
  int64_t length;
  int64_t null_count;
  int64_t offset;
  int64_t n_buffers;
  int64_t n_children;
  const void** buffers;
  struct ArrowArray** children;
  struct ArrowArray* dictionary;
  void (*release)(struct ArrowArray*);
  void* private_data;
};
#endif

struct SkiffFunction {
  const char* name;
  const char* description;
  /* As columns in SQL: "text STRING, times INT". Arguments are cast to these types. */
  const char* parameters;
  const char* result; /* A type in SQL. */
  /* `arguments` has a child for each parameter, in the Arrow type that Spark uses for it, at offset 0. It is
   * lent for the call. Fills `result` with as many rows, which the server releases, and returns NULL; or
   * returns a message that fails the query, and that holds until this thread's next call.
   * It is called from many threads at once, with null rows too, and must give equal results for equal rows.
   */
  const char* (*call)(const struct ArrowArray* arguments, struct ArrowArray* result);
};

/* A list that lives as long as the process, and ends at a function without a name. */
__attribute__((visibility("default"))) const struct SkiffFunction* skiff_functions_v1(void);

#ifdef __cplusplus
}
#endif
