# Programs of their own, since they replace operator new. The linker can wrap mmap only in a static library.
add_library(neutral_allocation OBJECT allocation_test.cpp shortage.cpp)
target_link_libraries(neutral_allocation PUBLIC neutral_test_support)
target_compile_definitions(neutral_allocation PRIVATE NEUTRAL_MMAP_WRAPPED=$<NOT:$<BOOL:${BUILD_SHARED_LIBS}>>)
target_link_options(neutral_allocation INTERFACE LINKER:--wrap=mmap)
if(NEUTRAL_SANITIZE STREQUAL "thread")
  target_link_options(neutral_allocation INTERFACE -fno-sanitize-link-c++-runtime)
endif()

add_executable(neutral_allocation_tests)
target_link_libraries(neutral_allocation_tests PRIVATE neutral_allocation)
gtest_discover_tests(neutral_allocation_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
  PROPERTIES LABELS long ENVIRONMENT ${shared_cores} TIMEOUT 600)

add_executable(neutral_emulated_allocation_tests)
target_link_libraries(neutral_emulated_allocation_tests PRIVATE neutral_allocation neutral_emulator)
add_test(NAME EmulatedGpu.FailedAllocation COMMAND neutral_emulated_allocation_tests --gtest_filter=*.InA*)
set_tests_properties(EmulatedGpu.FailedAllocation PROPERTIES
  LABELS long ENVIRONMENT "${shared_cores};NEUTRAL_TEST_DEVICE=cuda" TIMEOUT 600)
