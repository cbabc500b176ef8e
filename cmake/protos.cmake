# Spark Connect's messages, generated from the descriptors inside the pinned PySpark client.
find_package(Protobuf CONFIG REQUIRED)
find_package(gRPC CONFIG REQUIRED)
find_package(Python REQUIRED COMPONENTS Interpreter)

set(proto_folder ${PROJECT_BINARY_DIR}/protos)
set(proto_names base catalog commands common expressions ml ml_common pipelines relations types)
list(TRANSFORM proto_names PREPEND spark/connect/)
list(APPEND proto_names google/rpc/status google/rpc/error_details)
list(TRANSFORM proto_names APPEND .proto OUTPUT_VARIABLE proto_files)
list(TRANSFORM proto_names PREPEND ${proto_folder}/)
list(TRANSFORM proto_names APPEND .pb.cc OUTPUT_VARIABLE proto_sources)
list(TRANSFORM proto_names APPEND .pb.h OUTPUT_VARIABLE proto_headers)

file(MAKE_DIRECTORY ${proto_folder})
add_custom_command(
  OUTPUT ${proto_sources} ${proto_headers}
  COMMAND Python::Interpreter ${PROJECT_SOURCE_DIR}/build_backend/descriptors.py descriptors.bin
  COMMAND protobuf::protoc --descriptor_set_in=descriptors.bin --cpp_out=. ${proto_files}
  DEPENDS build_backend/descriptors.py
  WORKING_DIRECTORY ${proto_folder}
  COMMENT "Generating Spark Connect's messages")

add_library(skiff_protos STATIC ${proto_sources})
target_include_directories(skiff_protos SYSTEM PUBLIC ${proto_folder})
target_link_libraries(skiff_protos PUBLIC protobuf::libprotobuf)
target_compile_options(skiff_protos PRIVATE -O1 -w)
# Generated code is not ours to check, so presets share one compile of it. But ThreadSanitizer changes the
# layout of a message, on which all code must agree.
if(NOT SKIFF_SANITIZERS STREQUAL "thread")
  get_target_property(proto_options skiff_protos COMPILE_OPTIONS)
  list(FILTER proto_options EXCLUDE REGEX "sanitize|frame-pointer")
  set_target_properties(skiff_protos PROPERTIES COMPILE_OPTIONS "${proto_options}")
endif()
