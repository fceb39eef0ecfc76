add_executable(neutral_cli arguments.cpp commands.cpp main.cpp)
set_target_properties(neutral_cli PROPERTIES OUTPUT_NAME neutral)
target_link_libraries(neutral_cli PRIVATE neutral::io fmt::fmt)
# The program only passes arguments on.
target_compile_options(neutral_cli PRIVATE -O0)
neutral_install_program(neutral_cli)
