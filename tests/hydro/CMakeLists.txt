# It reads no files, so it can be copied to a machine with a GPU and run there with NEUTRAL_TEST_DEVICE=cuda.
add_executable(neutral_hydro_tests solver_test.cpp verification_test.cpp)
target_include_directories(neutral_hydro_tests PRIVATE ..)
target_link_libraries(neutral_hydro_tests PRIVATE neutral::hydro GTest::gtest_main rapidcheck)
target_compile_options(neutral_hydro_tests PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
gtest_discover_tests(neutral_hydro_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
  PROPERTIES LABELS quick ENVIRONMENT ${shared_cores} TIMEOUT 600)

neutral_test_manual(HydroExample hydro neutral::hydro "^0\\.303 Pa")

# The same binary must run without AVX.
if(NEUTRAL_QEMU AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT NEUTRAL_SANITIZE)
  add_test(NAME OlderProcessor.Hydro
    COMMAND ${NEUTRAL_QEMU} -cpu Nehalem $<TARGET_FILE:neutral_hydro_tests> --gtest_filter=Hydro.Walls*:Hydro.Takes*)
  set_tests_properties(OlderProcessor.Hydro PROPERTIES LABELS long ENVIRONMENT "${shared_cores};NEUTRAL_TEST_DEVICE=cpu")
endif()
