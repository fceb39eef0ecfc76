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

# The manual's example, whose plate reaches 300 K + q L^2 / 2k and sheds all its power.
set(manual ${PROJECT_SOURCE_DIR}/docs/diffusion.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
file(READ ${manual} page)
string(REGEX MATCH "```cpp\n([^`]*)```" example "${page}")
file(CONFIGURE OUTPUT example.cpp CONTENT "@CMAKE_MATCH_1@" @ONLY)
add_executable(diffusion_example ${CMAKE_CURRENT_BINARY_DIR}/example.cpp)
target_link_libraries(diffusion_example PRIVATE neutral::diffusion)
add_test(NAME Manual.DiffusionExample COMMAND diffusion_example)
set_tests_properties(Manual.DiffusionExample PROPERTIES
  LABELS quick ENVIRONMENT ${shared_cores} PASS_REGULAR_EXPRESSION "^550 K at the far side, 50000 W/m")
