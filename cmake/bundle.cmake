# Runs at install time: puts the executables and every library they need, but glibc, in the wheel.
cmake_policy(VERSION 4.4)
file(MAKE_DIRECTORY ${scripts_folder} ${library_folder})

# A wheel holds no links, so the copy takes the name by which the file is asked for.
function(copy_stripped source folder)
  cmake_path(GET source FILENAME name)
  execute_process(COMMAND ${strip} --strip-unneeded -o ${folder}/${name} ${source} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# conda's GCC adds the toolchain's folder to every search path. Its own libraries use $ORIGIN already.
function(copy_executable source folder search_path)
  copy_stripped(${source} ${folder})
  cmake_path(GET source FILENAME name)
  execute_process(COMMAND ${toolchain}/bin/patchelf --force-rpath --set-rpath ${search_path} ${folder}/${name}
                  COMMAND_ERROR_IS_FATAL ANY)
endfunction()

copy_executable(${launcher} ${scripts_folder} "$ORIGIN/../lib/skiff")
copy_executable(${engine} ${library_folder} "$ORIGIN")

file(GET_RUNTIME_DEPENDENCIES
  EXECUTABLES ${launcher} ${engine}
  RESOLVED_DEPENDENCIES_VAR libraries
  CONFLICTING_DEPENDENCIES_PREFIX one_file_by_two_paths
  DIRECTORIES ${toolchain}/lib ${toolchain}/lib/mariadb
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|util)\\.so")
list(TRANSFORM one_file_by_two_paths_FILENAMES PREPEND ${toolchain}/lib/)
foreach(library IN LISTS libraries one_file_by_two_paths_FILENAMES)
  copy_stripped(${library} ${library_folder})
endforeach()

# See storage/shipped_files.h.
file(COPY ${toolchain}/ssl/cacert.pem DESTINATION ${library_folder}/../ssl)
file(COPY ${toolchain}/lib/mariadb/plugin DESTINATION ${library_folder}/mariadb FILES_MATCHING
     REGEX "(sha2|sha256|ed25519)[^/]*$")
file(COPY ${toolchain}/share/zoneinfo DESTINATION ${library_folder}/../share)
