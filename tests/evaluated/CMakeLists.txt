find_package(HDF5 REQUIRED COMPONENTS C)

# Tests of the suites that start with "RealLibrary" need OPENMC_CROSS_SECTIONS. The others write their own data.
add_executable(neutral_evaluated_tests
  cross_sections_test.cpp elastic_test.cpp laws_test.cpp library_test.cpp made_up.cpp real_library_test.cpp
  sampler.cpp writer.cpp)
target_link_libraries(neutral_evaluated_tests PRIVATE neutral::io neutral_internal neutral_test_support HDF5::HDF5)
# The sampling is done elsewhere, and these compile faster without optimisation.
set_source_files_properties(cross_sections_test.cpp laws_test.cpp library_test.cpp made_up.cpp real_library_test.cpp
  writer.cpp PROPERTIES COMPILE_OPTIONS -O0)
gtest_discover_tests(neutral_evaluated_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
  PROPERTIES LABELS quick ENVIRONMENT ${shared_cores} TIMEOUT 600)
