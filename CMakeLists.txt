cmake_minimum_required(VERSION 4.4)
project(skiff VERSION 0.1.0 LANGUAGES C CXX)

option(SKIFF_TESTS "Build the C++ tests" OFF)
option(SKIFF_QUICK "Compile fast, for a slow engine" OFF)
set(SKIFF_SANITIZERS "" CACHE STRING "The value of -fsanitize=, or empty for the optimized build")

include(cmake/flags.cmake)
include(cmake/folder.cmake)
include(cmake/protos.cmake)

# The folders of src/, in order: each may include only those above it. HOT folders touch every row.
# LINKS names the libraries that a folder is the first to use.
skiff_folder(errors)
skiff_folder(memory HOT)
skiff_folder(types HOT LINKS icui18n icuuc simdjson xxhash crypto z)
skiff_folder(vector HOT LINKS arrow hwy hwy_contrib)
skiff_folder(scheduler)
skiff_folder(casts HOT)
skiff_folder(codecs HOT LINKS pugixml)
skiff_folder(functions HOT LINKS pcre2-8)
skiff_folder(plan)
skiff_folder(sql)
skiff_folder(eval HOT)
skiff_folder(storage LINKS curl dl aws-cpp-sdk-s3 aws-cpp-sdk-core aws-crt-cpp azure-storage-blobs
  azure-storage-common azure-identity azure-core)
skiff_folder(formats HOT LINKS parquet snappy zstd orc lzma png turbojpeg)
skiff_folder(databases HOT LINKS pq mariadb odbc sqlite3)
skiff_folder(sources)
skiff_folder(catalog)
skiff_folder(analyzer)
skiff_folder(optimizer)
skiff_folder(exec HOT)
skiff_folder(udf)
skiff_folder(monitor LINKS event_core event_extra event_openssl ssl)
skiff_folder(session)
skiff_folder(connect LINKS skiff_protos gRPC::grpc++ absl_log_initialize)
skiff_folder(cli)

if(SKIFF_SANITIZERS STREQUAL "thread")
  # gRPC is not sanitized, and its templates hand memory between threads under locks that cannot be seen.
  set_source_files_properties(src/connect/transport.cpp PROPERTIES
    COMPILE_OPTIONS "-O2;-fno-sanitize=thread" SKIP_PRECOMPILE_HEADERS ON)
endif()

if(SKIFF_TESTS)
  add_executable(scan_benchmark EXCLUDE_FROM_ALL bench/scan_benchmark.cpp)
  target_include_directories(scan_benchmark PRIVATE src)
  target_compile_options(scan_benchmark PRIVATE -O2)
  target_compile_definitions(scan_benchmark PRIVATE ${SKIFF_DEFINITIONS})
  target_link_libraries(scan_benchmark PRIVATE skiff_formats)
endif()

include(cmake/executables.cmake)
