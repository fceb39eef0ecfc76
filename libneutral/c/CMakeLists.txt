# The C interface. Each part goes into the library that it wraps, so a host links the same names in C as in C++.
function(neutral_add_c_interface target)
  if(TARGET ${target})
    target_sources(${target} PRIVATE ${ARGN})
    # Nothing here is hot, and this level compiles much faster.
    set_source_files_properties(${ARGN} TARGET_DIRECTORY ${target} PROPERTIES
      INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/libneutral COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1>)
  endif()
endfunction()

neutral_add_c_interface(neutral arguments.cpp options.cpp problem.cpp solver.cpp)
neutral_add_c_interface(neutral_io io.cpp)
neutral_add_c_interface(neutral_mpi mpi.cpp)
