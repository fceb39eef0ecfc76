find_package(HDF5 REQUIRED COMPONENTS C)
find_package(nlohmann_json REQUIRED)

# These run the three programs as users do. With NEUTRAL_TEST_DEVICE=cuda, they run them on a GPU.
add_executable(neutral_coupled_tests
  coupling_test.cpp programs_test.cpp runs.cpp ../evaluated/writer.cpp ../support/nuclides.cpp)
add_dependencies(neutral_coupled_tests neutral-coupled neutral-diffusion neutral-hydro)
target_include_directories(neutral_coupled_tests PRIVATE .. ${PROJECT_SOURCE_DIR}/libneutral)
# A Child starts one program, so here that is the one which starts any other.
target_compile_definitions(neutral_coupled_tests PRIVATE
  NEUTRAL_PROGRAM="/usr/bin/env" NEUTRAL_PROGRAMS="$<TARGET_FILE_DIR:neutral-coupled>")
target_link_libraries(neutral_coupled_tests PRIVATE
  neutral::io_common neutral_scratch HDF5::HDF5 nlohmann_json::nlohmann_json rapidcheck)
gtest_discover_tests(neutral_coupled_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
  PROPERTIES LABELS quick ENVIRONMENT ${shared_cores} TIMEOUT 300)
