find_package(HDF5 REQUIRED COMPONENTS C)
find_package(pugixml REQUIRED)

add_library(neutral_scratch INTERFACE)
target_include_directories(neutral_scratch INTERFACE .)
target_compile_definitions(neutral_scratch INTERFACE NEUTRAL_DATA="${PROJECT_SOURCE_DIR}/data")
target_link_libraries(neutral_scratch INTERFACE GTest::gtest_main)
# These tests compute nothing themselves.
target_compile_options(neutral_scratch INTERFACE -O0)

add_executable(neutral_io_tests common_test.cpp deck_test.cpp params_test.cpp result_test.cpp)
target_include_directories(neutral_io_tests PRIVATE ..)
target_link_libraries(neutral_io_tests PRIVATE neutral::io neutral_scratch HDF5::HDF5 pugixml::pugixml rapidcheck)
gtest_discover_tests(neutral_io_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
  PROPERTIES LABELS quick ENVIRONMENT ${shared_cores} TIMEOUT 120)
