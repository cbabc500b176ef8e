# `skiff` needs none of the engine's libraries, so it listens at once; it then becomes `skiff-engine`.
# The build folder and the wheel have the same layout: bin/skiff and lib/skiff/skiff-engine.
add_executable(skiff-engine src/cli/engine_main.cpp)
add_executable(skiff src/cli/launcher_main.cpp)
add_dependencies(skiff skiff-engine)
set_target_properties(skiff PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin)
set_target_properties(skiff-engine PROPERTIES RUNTIME_OUTPUT_DIRECTORY lib/skiff)
foreach(executable skiff skiff-engine)
  target_include_directories(${executable} PRIVATE src)
  target_compile_definitions(${executable} PRIVATE ${SKIFF_DEFINITIONS})
  target_compile_options(${executable} PRIVATE -O1)
  target_link_libraries(${executable} PRIVATE skiff_cli)
endforeach()
target_link_options(skiff-engine PRIVATE  # See storage/shipped_files.cpp.
  LINKER:--export-dynamic-symbol=curl_easy_init,--export-dynamic-symbol=curl_easy_reset)
set_property(SOURCE src/cli/command_line.cpp PROPERTY COMPILE_DEFINITIONS SKIFF_VERSION="${PROJECT_VERSION}")

if(SKBUILD)
  install(FILES src/udf/skiff_udf.h DESTINATION ${SKBUILD_DATA_DIR}/include)
  install(CODE "
    set(toolchain \"${SKIFF_TOOLCHAIN}\")
    set(strip \"${CMAKE_STRIP}\")
    set(CMAKE_OBJDUMP \"${CMAKE_OBJDUMP}\")
    set(launcher \"$<TARGET_FILE:skiff>\")
    set(engine \"$<TARGET_FILE:skiff-engine>\")
    set(scripts_folder \"${SKBUILD_SCRIPTS_DIR}\")
    set(library_folder \"${SKBUILD_DATA_DIR}/lib/skiff\")
    include(\"${CMAKE_CURRENT_LIST_DIR}/bundle.cmake\")")
endif()
