# It reads no files, so it can be copied to a machine with a GPU and run there with NEUTRAL_TEST_DEVICE=cuda.
add_executable(neutral_diffusion_tests solver_test.cpp verification_test.cpp)
target_include_directories(neutral_diffusion_tests PRIVATE ..)
target_compile_options(neutral_diffusion_tests PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_link_libraries(neutral_diffusion_tests PRIVATE neutral::diffusion GTest::gtest_main rapidcheck)
gtest_discover_tests(neutral_diffusion_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
  PROPERTIES LABELS quick ENVIRONMENT ${shared_cores} TIMEOUT 300)
