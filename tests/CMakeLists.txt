find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(Threads REQUIRED)
include(GoogleTest)

add_subdirectory(${PROJECT_SOURCE_DIR}/hosts/examples/plugins plugins)

# These two programs use the library's public interface alone and read no files, so they can be copied to a machine
# with a GPU and run there with NEUTRAL_TEST_DEVICE=cuda.
add_library(neutral_test_support STATIC
  support/busy_host.cpp support/nuclides.cpp support/options.cpp support/outcome.cpp support/problems.cpp
  support/ranks.cpp support/ray.cpp support/statistics.cpp)
target_include_directories(neutral_test_support PUBLIC .)
target_link_libraries(neutral_test_support PUBLIC neutral::neutral GTest::gmock GTest::gtest_main Threads::Threads)
target_compile_options(neutral_test_support PUBLIC $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:$<CONFIG:Debug>>>:-O1>)
target_precompile_headers(neutral_test_support PRIVATE support/support.h)

add_executable(neutral_quick_tests
  quick/agreement_test.cpp quick/collision_test.cpp quick/density_test.cpp quick/evaluated_test.cpp
  quick/flight_test.cpp quick/host_test.cpp quick/input_test.cpp quick/ranks_test.cpp
  quick/miniapp_test.cpp quick/processor_test.cpp quick/property_test.cpp quick/results_test.cpp quick/source_test.cpp
  quick/step_test.cpp quick/weight_games_test.cpp quick/zones_test.cpp)
target_link_libraries(neutral_quick_tests PRIVATE rapidcheck ${CMAKE_DL_LIBS})

add_executable(neutral_long_tests
  long/benchmark_test.cpp long/error_bars_test.cpp long/identities_test.cpp long/same_bits_test.cpp
  long/slowing_down_test.cpp)

# Tests run side by side, so a thread that spins while it waits takes the core from another test.
set(shared_cores OMP_WAIT_POLICY=passive)

foreach(length quick long)
  set(program neutral_${length}_tests)
  target_link_libraries(${program} PRIVATE neutral_test_support)
  target_precompile_headers(${program} REUSE_FROM neutral_test_support)
  gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES LABELS ${length} ENVIRONMENT ${shared_cores} TIMEOUT 600)
endforeach()

foreach(plugin example_tracker example_lookup)
  add_test(NAME Plugin.${plugin}
    COMMAND neutral_quick_tests --gtest_filter=Agreement.EveryTrackerLayoutAndLookup:Agreement.AllOptionsInPairs)
  set_tests_properties(Plugin.${plugin} PROPERTIES
    LABELS quick ENVIRONMENT "${shared_cores};NEUTRAL_TEST_PLUGIN=$<TARGET_FILE:${plugin}>")
endforeach()

# One binary must run on any x86-64 processor. The address sanitizer's memory map does not fit under emulation.
find_program(NEUTRAL_QEMU qemu-x86_64)
foreach(processor Nehalem Haswell)
  set(test OlderProcessor.${processor})
  if(NEUTRAL_QEMU AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT NEUTRAL_SANITIZE)
    add_test(NAME ${test} COMMAND ${NEUTRAL_QEMU} -cpu ${processor} $<TARGET_FILE:neutral_quick_tests>
      --gtest_filter=ThisProcessor.*)
  else()
    add_test(NAME ${test} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: needs qemu-x86_64, and no sanitizers")
  endif()
  set_tests_properties(${test} PROPERTIES
    LABELS long SKIP_REGULAR_EXPRESSION "^Skipped" ENVIRONMENT "${shared_cores};NEUTRAL_TEST_DEVICE=cpu")
endforeach()

# Builds the first C++ example of a page of the manual, as it stands there, and holds its output to a pattern.
function(neutral_test_manual name page library pattern)
  set(manual ${PROJECT_SOURCE_DIR}/docs/${page}.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
  file(READ ${manual} text)
  string(REGEX MATCH "```cpp\n([^`]*)```" example "${text}")
  file(CONFIGURE OUTPUT ${page}_example.cpp CONTENT "@CMAKE_MATCH_1@" @ONLY)
  add_executable(${page}_example ${CMAKE_CURRENT_BINARY_DIR}/${page}_example.cpp)
  target_link_libraries(${page}_example PRIVATE ${library})
  add_test(NAME Manual.${name} COMMAND ${page}_example)
  set_tests_properties(Manual.${name} PROPERTIES LABELS quick ENVIRONMENT ${shared_cores} PASS_REGULAR_EXPRESSION "${pattern}")
endfunction()

add_subdirectory(cuda)
add_subdirectory(allocation)
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/unit/CMakeLists.txt)
  add_subdirectory(unit)
endif()
if(NEUTRAL_PROGRAM)
  add_subdirectory(io)
  add_subdirectory(evaluated)
  add_subdirectory(cli)
  add_subdirectory(coupled)
  add_subdirectory(diffusion)
  add_subdirectory(hydro)
  add_subdirectory(python)
endif()
add_subdirectory(embedding)

option(NEUTRAL_LONG_TESTS "Build the programs that hold only tests of the label `long`" ON)
if(NOT NEUTRAL_LONG_TESTS)
  set_target_properties(neutral_long_tests neutral_emulator neutral_emulated_tests neutral_allocation
    neutral_allocation_tests neutral_emulated_allocation_tests PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
