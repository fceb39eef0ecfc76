# It reads no files, so it can be copied to a machine with a GPU and run there with NEUTRAL_TEST_DEVICE=cuda.
add_executable(neutral_diffusion_tests solver_test.cpp verification_test.cpp)
target_include_directories(neutral_diffusion_tests PRIVATE ..)
target_compile_options(neutral_diffusion_tests PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_link_libraries(neutral_diffusion_tests PRIVATE neutral::diffusion GTest::gtest_main rapidcheck)
set(filter_long "*.CosineMode:*.TwoMaterialSlabs")
set(filter_quick "-${filter_long}")
foreach(length quick long)
  gtest_discover_tests(neutral_diffusion_tests TEST_FILTER ${filter_${length}} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES LABELS ${length} ENVIRONMENT ${shared_cores} TIMEOUT 300)
endforeach()

neutral_test_manual(DiffusionExample diffusion neutral::diffusion "^550 K at the far side, 50000 W/m")
