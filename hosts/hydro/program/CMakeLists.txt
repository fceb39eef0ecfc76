# What neutral-coupled reads in the same way.
add_library(neutral_hydro_deck STATIC deck.cpp)
target_include_directories(neutral_hydro_deck PUBLIC "${PROJECT_SOURCE_DIR}/hosts")
target_link_libraries(neutral_hydro_deck PUBLIC neutral::hydro neutral::io_common fmt::fmt)
target_compile_options(neutral_hydro_deck PUBLIC $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:$<CONFIG:Debug>>>:-O1>)

add_executable(neutral-hydro main.cpp)
target_link_libraries(neutral-hydro PRIVATE neutral_hydro_deck)
neutral_install_program(neutral-hydro)
