find_package(HDF5 REQUIRED COMPONENTS C)
find_package(nlohmann_json REQUIRED)

add_library(neutral_test_plugin MODULE plugin.cpp)
target_include_directories(neutral_test_plugin PRIVATE $<TARGET_PROPERTY:neutral::neutral,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_options(neutral_test_plugin PRIVATE -O0)

add_executable(neutral_cli_tests program_test.cpp ranks_and_restart_test.cpp)
add_dependencies(neutral_cli_tests neutral_cli neutral_test_plugin)
target_compile_definitions(neutral_cli_tests PRIVATE
  NEUTRAL_PROGRAM="$<TARGET_FILE:neutral_cli>" NEUTRAL_PLUGIN="$<TARGET_FILE:neutral_test_plugin>"
  NEUTRAL_SANITIZE="${NEUTRAL_SANITIZE}" NEUTRAL_MPIEXEC="$<$<BOOL:${NEUTRAL_MPI}>:${MPIEXEC_EXECUTABLE}>")
target_link_libraries(neutral_cli_tests PRIVATE neutral_scratch HDF5::HDF5 nlohmann_json::nlohmann_json)
gtest_discover_tests(neutral_cli_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
  PROPERTIES LABELS quick ENVIRONMENT ${shared_cores} TIMEOUT 120)
