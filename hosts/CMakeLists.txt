add_subdirectory(fields)
add_subdirectory(diffusion)
add_subdirectory(cli)
add_subdirectory(diffusion/program)
