find_package(HDF5 REQUIRED COMPONENTS C)
find_package(nlohmann_json REQUIRED)

# Suites whose names start with "RealLibrary" need OPENMC_CROSS_SECTIONS. The others write their own data.
# These files sample nothing themselves, and compile faster without optimisation.
set(plain_sources
  cross_sections_test.cpp deck_test.cpp laws_test.cpp library_test.cpp openmc_test.cpp real_library_test.cpp writer.cpp)
set_source_files_properties(${plain_sources} PROPERTIES COMPILE_OPTIONS -O0)
add_executable(neutral_evaluated_tests ${plain_sources} elastic_test.cpp sampler.cpp)
target_compile_definitions(neutral_evaluated_tests PRIVATE NEUTRAL_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(neutral_evaluated_tests PRIVATE
  neutral::io neutral_internal neutral_test_support HDF5::HDF5 nlohmann_json::nlohmann_json)
gtest_discover_tests(neutral_evaluated_tests TEST_FILTER "-RealLibrary*" DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
  PROPERTIES LABELS quick ENVIRONMENT ${shared_cores} TIMEOUT 600)
gtest_discover_tests(neutral_evaluated_tests TEST_FILTER "RealLibrary*" DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
  PROPERTIES LABELS long ENVIRONMENT ${shared_cores} TIMEOUT 600)
