# It reads no files, so it can be copied to a machine with a GPU and run there with NEUTRAL_TEST_DEVICE=cuda.
add_executable(neutral_hydro_tests solver_test.cpp verification_test.cpp)
target_include_directories(neutral_hydro_tests PRIVATE ..)
target_link_libraries(neutral_hydro_tests PRIVATE neutral::hydro GTest::gtest_main rapidcheck)
target_compile_options(neutral_hydro_tests PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
gtest_discover_tests(neutral_hydro_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
  PROPERTIES LABELS quick ENVIRONMENT ${shared_cores} TIMEOUT 600)

# The manual's example, as it stands there.
set(manual ${PROJECT_SOURCE_DIR}/docs/hydro.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
file(READ ${manual} page)
string(REGEX MATCH "```cpp\n([^`]*)```" example "${page}")
file(CONFIGURE OUTPUT sod.cpp CONTENT "@CMAKE_MATCH_1@" @ONLY)
add_executable(hydro_example ${CMAKE_CURRENT_BINARY_DIR}/sod.cpp)
target_link_libraries(hydro_example PRIVATE neutral::hydro)
add_test(NAME Manual.HydroExample COMMAND hydro_example)
set_tests_properties(Manual.HydroExample PROPERTIES
  LABELS quick ENVIRONMENT ${shared_cores} PASS_REGULAR_EXPRESSION "^0\\.303 Pa")

# The same binary must run without AVX.
if(NEUTRAL_QEMU AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT NEUTRAL_SANITIZE)
  add_test(NAME OlderProcessor.Hydro
    COMMAND ${NEUTRAL_QEMU} -cpu Nehalem $<TARGET_FILE:neutral_hydro_tests> --gtest_filter=Hydro.Walls*:Hydro.Takes*)
  set_tests_properties(OlderProcessor.Hydro PROPERTIES LABELS long ENVIRONMENT "${shared_cores};NEUTRAL_TEST_DEVICE=cpu")
endif()
