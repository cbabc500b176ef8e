if(SKIFF_TESTS)
  enable_testing()
endif()

set(SKIFF_COLD_LEVEL -O1)
set(SKIFF_HOT_LEVEL -O3)
if(SKIFF_QUICK)
  set(SKIFF_COLD_LEVEL -O0)
endif()
if(SKIFF_QUICK OR SKIFF_SANITIZERS)
  set(SKIFF_HOT_LEVEL ${SKIFF_COLD_LEVEL})
endif()

# Parsing the standard library would be a third of each file's compile time. The first cold folder and the first
# hot one precompile it, each for its level.
function(skiff_precompile library hot)
  if(library MATCHES "^skiff_(errors|memory)$")
    target_precompile_headers(${library} PRIVATE
      <algorithm> <array> <atomic> <bit> <charconv> <cmath> <cstring> <deque> <functional> <map> <memory>
      <mutex> <numeric> <optional> <set> <span> <string> <tuple> <unordered_map> <unordered_set> <variant>
      <vector>)
  elseif(library STREQUAL "skiff_connect")
    target_precompile_headers(${library} PRIVATE <spark/connect/base.pb.h>)
  elseif(hot AND NOT SKIFF_HOT_LEVEL STREQUAL SKIFF_COLD_LEVEL)
    target_precompile_headers(${library} REUSE_FROM skiff_memory)
  elseif(NOT library STREQUAL "skiff_cli")  # gRPC's flags differ.
    target_precompile_headers(${library} REUSE_FROM skiff_errors)
  endif()
endfunction()

# Makes the library skiff_<name> from src/<name>, and the executable <name>_tests from tests/cpp/<name>.
# Both link the folders declared before them and no others.
function(skiff_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 folder "HOT" "" "LINKS")
  set(library skiff_${name})

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "_main\\.cpp$")
  if(sources)
    add_library(${library} STATIC ${sources})
    target_include_directories(${library} PRIVATE src)
    target_link_libraries(${library} PUBLIC ${SKIFF_LAST_FOLDER} ${folder_LINKS})
    target_compile_definitions(${library} PRIVATE ${SKIFF_DEFINITIONS})
    if(folder_HOT)
      target_compile_options(${library} PRIVATE ${SKIFF_HOT_LEVEL})
    else()
      target_compile_options(${library} PRIVATE ${SKIFF_COLD_LEVEL})
    endif()
    skiff_precompile(${library} ${folder_HOT})
    if(SKIFF_QUICK)  # Unoptimized, GCC passes Highway's vectors wrongly.
      list(FILTER sources INCLUDE REGEX "/(simd|search|rle_decoder)\\.cpp$")
      set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
    endif()
  else()
    add_library(${library} INTERFACE)
    target_link_libraries(${library} INTERFACE ${SKIFF_LAST_FOLDER} ${folder_LINKS})
  endif()
  set(SKIFF_LAST_FOLDER ${library} PARENT_SCOPE)

  file(GLOB_RECURSE tests CONFIGURE_DEPENDS tests/cpp/${name}/*.cpp)
  if(SKIFF_TESTS AND tests)
    add_executable(${name}_tests ${tests})
    target_include_directories(${name}_tests PRIVATE src tests/cpp)
    target_link_libraries(${name}_tests PRIVATE ${library} gtest gtest_main)
    add_test(NAME ${name} COMMAND ${name}_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endfunction()
