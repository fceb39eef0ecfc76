# The backend's host side is in every build, so that the tests can run it on the CPU. Only the runtime needs CUDA.
target_sources(neutral PRIVATE
  device_cells.cpp device_census.cpp device_tallies.cpp device_wave.cpp sizes.cpp tiled.cpp trackers.cpp)

if(NOT NEUTRAL_CUDA)
  target_sources(neutral PRIVATE no_runtime.cpp)
  return()
endif()

# What code needs that nvcc compiles with the library's own headers. As on the CPU, the compiler may fuse no multiply and
# add. Kernels call constexpr functions of the standard library.
set(flags --fmad=false --expt-relaxed-constexpr -lineinfo -Xcompiler=-Wall,-Wextra,-Wshadow)
if(NEUTRAL_WERROR)
  list(APPEND flags -Werror=all-warnings -Xcompiler=-Werror)
endif()
add_library(neutral_cuda_flags INTERFACE)
target_compile_options(neutral_cuda_flags INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:${flags}>")
target_link_libraries(neutral_cuda_flags INTERFACE neutral_internal CUDA::cudart_static)

add_library(neutral_cuda OBJECT
  events.cu events_tables.cu fly.cu fly_tables.cu primitives.cu runtime.cpp scores.cu state.cu)
set_target_properties(neutral_cuda PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(neutral_cuda PRIVATE neutral_cuda_flags)

# The static runtime looks for a driver only when it is called, so the same binary runs where there is none.
target_sources(neutral PRIVATE $<TARGET_OBJECTS:neutral_cuda>)
target_link_libraries(neutral PRIVATE CUDA::cudart_static)
