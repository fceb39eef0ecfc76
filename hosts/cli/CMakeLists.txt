find_package(CLI11 REQUIRED)

add_executable(neutral_cli arguments.cpp commands.cpp main.cpp)
set_target_properties(neutral_cli PROPERTIES OUTPUT_NAME neutral)
target_compile_definitions(neutral_cli PRIVATE NEUTRAL_VERSION="${PROJECT_VERSION}")
target_link_libraries(neutral_cli PRIVATE neutral::io CLI11::CLI11 fmt::fmt ${CMAKE_DL_LIBS})
# The program only passes arguments on, and optimising CLI11 would take longer than compiling it.
target_compile_options(neutral_cli PRIVATE -O0)
