# It reads no files, so it can be copied to a machine with a GPU and run there with NEUTRAL_TEST_DEVICE=cuda.
add_executable(neutral_hydro_tests solver_test.cpp verification_test.cpp)
target_include_directories(neutral_hydro_tests PRIVATE ..)
target_link_libraries(neutral_hydro_tests PRIVATE neutral::hydro GTest::gtest_main rapidcheck)
target_compile_options(neutral_hydro_tests PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
gtest_discover_tests(neutral_hydro_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
  PROPERTIES LABELS quick ENVIRONMENT ${shared_cores} TIMEOUT 600)
