add_executable(neutral-coupled coupling.cpp deck.cpp fluids.cpp main.cpp matter.cpp)
target_link_libraries(neutral-coupled PRIVATE neutral_hydro_deck neutral_diffusion_deck neutral::fields neutral::io)
neutral_add_gpu_kernels(neutral-coupled kernels.cu)
# The loops over cells are here, and want the compiler's vectoriser.
set_source_files_properties(matter.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
neutral_install_program(neutral-coupled)
