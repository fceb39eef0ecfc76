set(examples ${PROJECT_SOURCE_DIR}/hosts/examples)
set(deck ${CMAKE_CURRENT_SOURCE_DIR}/everything.toml)
# Nothing here computes anything itself.
add_compile_options(-O0)

function(add_embedding_test name label)
  add_test(NAME Embedding.${name} COMMAND ${ARGN})
  set_tests_properties(Embedding.${name} PROPERTIES LABELS ${label} ENVIRONMENT ${shared_cores} TIMEOUT 300)
endfunction()

# Each example, in each language, prints the same bits.
foreach(example host tour)
  add_executable(example_cpp_${example} ${examples}/cpp/${example}.cpp)
  add_executable(example_c_${example} ${examples}/c/${example}.c)
  target_link_libraries(example_cpp_${example} PRIVATE neutral::neutral)
  target_link_libraries(example_c_${example} PRIVATE neutral::neutral)
  set(programs $<TARGET_FILE:example_cpp_${example}> $<TARGET_FILE:example_c_${example}>)
  if(NEUTRAL_FORTRAN)
    add_executable(example_fortran_${example} ${examples}/fortran/${example}.f90)
    target_link_libraries(example_fortran_${example} PRIVATE neutral::fortran)
    list(APPEND programs $<TARGET_FILE:example_fortran_${example}>)
  endif()
  add_embedding_test(SameBits.${example} quick ${CMAKE_CURRENT_SOURCE_DIR}/same_output.sh ${programs})
endforeach()

if(NEUTRAL_PROGRAM)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  add_executable(neutral_c_tests c_test.cpp everything.c)
  target_compile_definitions(neutral_c_tests PRIVATE NEUTRAL_EVERYTHING="${deck}")
  target_include_directories(neutral_c_tests PRIVATE ..)
  # As in C, members that are not named are zero.
  target_compile_options(neutral_c_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers>)
  target_link_libraries(neutral_c_tests PRIVATE neutral::io neutral_scratch OpenMP::OpenMP_CXX rapidcheck)
  gtest_discover_tests(neutral_c_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES LABELS quick ENVIRONMENT ${shared_cores} TIMEOUT 120)
endif()

if(NEUTRAL_PROGRAM AND NEUTRAL_FORTRAN)
  find_package(OpenMP REQUIRED COMPONENTS Fortran)
  add_executable(neutral_fortran_tests fortran_test.f90)
  target_link_libraries(neutral_fortran_tests PRIVATE neutral::fortran_io OpenMP::OpenMP_Fortran)
  add_embedding_test(Fortran quick neutral_fortran_tests ${deck})
  add_embedding_test(FortranStopsWithoutStat quick neutral_fortran_tests --without-stat)
  set_tests_properties(Embedding.FortranStopsWithoutStat PROPERTIES PASS_REGULAR_EXPRESSION "neutral: solver: has no problem")
endif()

if(TARGET neutral::mpi)
  # Open MPI must be told that it may run as root, as it does in containers, and on fewer cores than ranks.
  set(two_ranks ${CMAKE_COMMAND} -E env OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 OMP_NUM_THREADS=1 ASAN_OPTIONS=detect_leaks=0
    ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2)
endif()
if(TARGET neutral::fortran_mpi)
  add_executable(neutral_fortran_mpi_tests mpi_test.f90)
  target_link_libraries(neutral_fortran_mpi_tests PRIVATE neutral::fortran_mpi)
  add_embedding_test(FortranOnMpi quick ${two_ranks} $<TARGET_FILE:neutral_fortran_mpi_tests>)
endif()

add_embedding_test(GuideQuotesTheExamples quick ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/snippets.cmake)

set(languages C)
set(compilers CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER})
if(NEUTRAL_FORTRAN)
  list(APPEND languages Fortran)
  list(APPEND compilers FC=${CMAKE_Fortran_COMPILER})
endif()
set(script ${CMAKE_COMMAND} -E env ${compilers} ${CMAKE_CURRENT_SOURCE_DIR})
add_embedding_test(OtherBuilds long ${script}/other_builds.sh ${languages})
if(NEUTRAL_INSTALL AND NOT NEUTRAL_SANITIZE)
  add_embedding_test(Install long ${script}/install.sh ${PROJECT_BINARY_DIR} ${two_ranks})
endif()
