add_library(neutral_device_tests OBJECT device_test.cpp)

# Without a GPU most of these are skipped. scripts/gpu runs them, and the rest of the suite, on one.
add_executable(neutral_gpu_tests $<TARGET_OBJECTS:neutral_device_tests>)
if(NEUTRAL_CUDA)
  target_sources(neutral_gpu_tests PRIVATE arithmetic_test.cu runtime_test.cpp)
  target_link_libraries(neutral_gpu_tests PRIVATE neutral_cuda_flags)
endif()

# The quick tests again, with the kernels' bodies run on the CPU.
add_library(neutral_emulator OBJECT emulator.cpp)
target_link_libraries(neutral_emulator PRIVATE neutral_internal)
target_compile_options(neutral_emulator PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
add_executable(neutral_emulated_tests faults_test.cpp
  $<TARGET_OBJECTS:neutral_emulator> $<TARGET_OBJECTS:neutral_device_tests> $<TARGET_OBJECTS:neutral_quick_tests>)
add_dependencies(neutral_emulated_tests neutral_quick_tests)
target_link_libraries(neutral_emulated_tests PRIVATE rapidcheck ${CMAKE_DL_LIBS})

foreach(target neutral_device_tests neutral_gpu_tests neutral_emulated_tests)
  target_link_libraries(${target} PRIVATE neutral_test_support neutral_internal)
endforeach()

gtest_discover_tests(neutral_gpu_tests TEST_PREFIX Gpu. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
  PROPERTIES LABELS gpu ENVIRONMENT ${shared_cores} TIMEOUT 600)
add_test(NAME EmulatedGpu COMMAND neutral_emulated_tests --gtest_brief=1)
set_tests_properties(EmulatedGpu PROPERTIES
  LABELS long ENVIRONMENT "${shared_cores};NEUTRAL_TEST_DEVICE=cuda" TIMEOUT 900)
