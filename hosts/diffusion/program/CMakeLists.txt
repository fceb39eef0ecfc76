# What neutral-coupled reads in the same way.
add_library(neutral_diffusion_deck STATIC deck.cpp)
target_include_directories(neutral_diffusion_deck PUBLIC "${PROJECT_SOURCE_DIR}/hosts")
target_link_libraries(neutral_diffusion_deck PUBLIC neutral::diffusion neutral::io_common fmt::fmt)
target_compile_options(neutral_diffusion_deck PUBLIC $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:$<CONFIG:Debug>>>:-O1>)

add_executable(neutral-diffusion main.cpp)
target_link_libraries(neutral-diffusion PRIVATE neutral_diffusion_deck)
neutral_install_program(neutral-diffusion)
