# A sanitized module would need a sanitized Python.
if(NOT NEUTRAL_PYTHON OR NEUTRAL_SANITIZE)
  add_test(NAME Python COMMAND ${CMAKE_COMMAND} -E echo "Skipped: needs NEUTRAL_PYTHON, and no sanitizers")
  set_tests_properties(Python PROPERTIES LABELS quick SKIP_REGULAR_EXPRESSION "^Skipped")
  return()
endif()

find_package(Python REQUIRED COMPONENTS Interpreter)
set(environment ${shared_cores} "PYTHONPATH=${PROJECT_BINARY_DIR}/python" "NEUTRAL_TEST_BUILD=${PROJECT_BINARY_DIR}")
foreach(topic problem solver hosting results manual pages mpi gpu install)
  add_test(NAME Python.${topic} WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
    COMMAND "${Python_EXECUTABLE}" -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py")
  set_tests_properties(Python.${topic} PROPERTIES
    LABELS quick ENVIRONMENT "${environment}" TIMEOUT 300 SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
endforeach()
set_tests_properties(Python.install PROPERTIES LABELS long TIMEOUT 1800)
