# The two sources that the build writes, in `generated_sources`: the version and the kernels' text.

set(generated "${PROJECT_BINARY_DIR}/generated")
set(generated_sources "${generated}/version.c" "${generated}/embedded.c")

add_custom_target(minifr_version
  COMMAND ${CMAKE_COMMAND} "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}" -DVERSION=${PROJECT_VERSION}
    "-DOUTPUT=${generated}/version.c" -P "${CMAKE_CURRENT_LIST_DIR}/write_version.cmake"
  BYPRODUCTS "${generated}/version.c"
  COMMENT "Checking the version"
  VERBATIM)

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" kernels/*)
list(FILTER kernel_files EXCLUDE REGEX "/[.#]|~$") # hidden files and editors' backups

# The list is a dependency too, so that removing a kernel rebuilds the table.
file(GENERATE OUTPUT "${generated}/embedded.txt" CONTENT "${kernel_files}")
add_custom_command(OUTPUT "${generated}/embedded.c"
  COMMAND ${CMAKE_COMMAND} "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}" "-DLIST=${generated}/embedded.txt"
    "-DOUTPUT=${generated}/embedded.c" -P "${CMAKE_CURRENT_LIST_DIR}/write_embedded.cmake"
  DEPENDS ${kernel_files} "${generated}/embedded.txt"
    "${CMAKE_CURRENT_LIST_DIR}/write_embedded.cmake"
  COMMENT "Embedding the kernels"
  VERBATIM)
