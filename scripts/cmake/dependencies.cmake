# Finds the libraries and gathers them in the target `minifr_dependencies`.

# Defines the target NAME::NAME from a header and a library. They are looked for under NAME_ROOT
# and CMAKE_PREFIX_PATH, then in the compiler's own search paths, which environment modules set.
function(minifr_find_library name header library)
  string(TOUPPER ${name} upper)
  set(roots ${${upper}_ROOT} $ENV{${upper}_ROOT} $ENV{${upper}_DIR} $ENV{${upper}_HOME})
  find_path(${upper}_INCLUDE_DIR ${header}
    HINTS ${roots} ENV CPATH ENV C_INCLUDE_PATH PATH_SUFFIXES include)
  find_library(${upper}_LIBRARY ${library}
    HINTS ${roots} ENV LIBRARY_PATH PATHS ENV LD_LIBRARY_PATH PATH_SUFFIXES lib lib64)

  if(${upper}_INCLUDE_DIR AND ${upper}_LIBRARY)
    add_library(${name}::${name} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(${name}::${name} PROPERTIES
      IMPORTED_LOCATION "${${upper}_LIBRARY}"
      INTERFACE_INCLUDE_DIRECTORIES "${${upper}_INCLUDE_DIR}")
  elseif(NOT "OPTIONAL" IN_LIST ARGN)
    message(FATAL_ERROR "${name} was not found (${header}, lib${library}). Load its module, "
      "install lib${library}-dev, or give its prefix with -D${upper}_ROOT=...")
  endif()
endfunction()

find_package(MPI 3.1 REQUIRED COMPONENTS C)
find_package(OpenMP REQUIRED COMPONENTS C)

option(HDF5_PREFER_PARALLEL "Take a parallel HDF5 where a serial one is installed too" ON)
find_package(HDF5 1.10 REQUIRED COMPONENTS C)

# Debian installs both MPIs side by side, and a mixture of the two links but crashes.
string(REGEX MATCHALL "/(openmpi|mpich)[/;]" mpi_kinds "${MPI_C_INCLUDE_DIRS};${HDF5_LIBRARIES}")
if(mpi_kinds MATCHES openmpi AND mpi_kinds MATCHES mpich)
  message(FATAL_ERROR "This HDF5 was built for another MPI. In a new build folder, name the right "
    "one with -DHDF5_C_COMPILER_EXECUTABLE=... or take a serial one: -DHDF5_PREFER_PARALLEL=OFF")
endif()

minifr_find_library(METIS metis.h metis)
minifr_find_library(Jansson jansson.h jansson)
minifr_find_library(xxHash xxhash.h xxhash)

add_library(minifr_dependencies INTERFACE)
target_include_directories(minifr_dependencies SYSTEM INTERFACE ${HDF5_INCLUDE_DIRS})
target_link_libraries(minifr_dependencies INTERFACE
  MPI::MPI_C OpenMP::OpenMP_C ${HDF5_LIBRARIES} METIS::METIS Jansson::Jansson xxHash::xxHash
  ${CMAKE_DL_LIBS} m)
