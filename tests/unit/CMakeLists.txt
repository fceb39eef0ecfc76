# These tests reach inside the library.
add_executable(neutral_unit_tests arithmetic_test.cpp structure_test.cpp)
neutral_add_simd_sources(neutral_unit_tests kernels.cpp)
target_include_directories(neutral_unit_tests PRIVATE ..)
target_compile_options(neutral_unit_tests PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_link_libraries(neutral_unit_tests PRIVATE neutral::neutral neutral_internal GTest::gtest_main rapidcheck)
gtest_discover_tests(neutral_unit_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS quick TIMEOUT 120)
