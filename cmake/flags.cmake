# Compiler and linker flags. Optimization levels are set for each folder, in folder.cmake.
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
set(CMAKE_LINKER_TYPE MOLD)
set(CMAKE_CXX_FLAGS_RELEASE "")

# With relative paths, checkouts and wheel builds share their cache entries.
find_program(CCACHE ccache REQUIRED)
set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE} base_dir=${PROJECT_SOURCE_DIR} hash_dir=false depend_mode=true
    sloppiness=pch_defines,time_macros)

cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
cmake_path(GET compiler_folder PARENT_PATH SKIFF_TOOLCHAIN)
include_directories(SYSTEM ${SKIFF_TOOLCHAIN}/include)
link_directories(${SKIFF_TOOLCHAIN}/lib ${SKIFF_TOOLCHAIN}/lib/mariadb)

# NDEBUG matches how Abseil, protobuf and gRPC were built. A fused multiply-add would round
# differently from Java's doubles.
add_compile_definitions(NDEBUG)
add_compile_options(-fPIE -ffp-contract=off -Wall -Wextra -Wno-missing-field-initializers)
add_link_options(-pie -pthread LINKER:--as-needed)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-march=x86-64-v2)  # Wider instructions are chosen at run time, by Highway.
endif()

if(SKIFF_SANITIZERS)
  add_compile_options(-fsanitize=${SKIFF_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SKIFF_SANITIZERS})
else()
  set(SKIFF_DEFINITIONS SKIFF_MIMALLOC)
  link_libraries(mimalloc)
endif()
