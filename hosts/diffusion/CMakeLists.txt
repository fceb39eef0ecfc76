add_library(neutral_diffusion
  conduction.cpp conjugate_gradients.cpp islands.cpp level.cpp multigrid.cpp solver.cpp spacing.cpp)
add_library(neutral::diffusion ALIAS neutral_diffusion)
target_include_directories(neutral_diffusion PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}/include")
target_link_libraries(neutral_diffusion PUBLIC neutral::fields PRIVATE fmt::fmt)
neutral_add_gpu_kernels(neutral_diffusion kernels.cu)
neutral_install_library(neutral_diffusion "Implicit heat conduction, a companion of neutral")
