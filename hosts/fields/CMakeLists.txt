# Grids, arrays and loops for the companion solvers. It compiles the few general files of libneutral that it needs, so
# that it links no transport.
find_package(OpenMP REQUIRED COMPONENTS CXX)
set(general simd/dispatch.cpp support/buffer.cpp support/team.cpp)
list(TRANSFORM general PREPEND "${PROJECT_SOURCE_DIR}/libneutral/")

add_library(neutral_fields exchange.cpp executor.cpp grid.cpp ${general} $<TARGET_OBJECTS:neutral_geometry>)
add_library(neutral::fields ALIAS neutral_fields)
target_compile_features(neutral_fields PUBLIC cxx_std_20)
target_include_directories(neutral_fields PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}/include" "${CMAKE_CURRENT_SOURCE_DIR}/..")
# Or the compiler may not turn a kernel's choices into vector selects.
target_compile_options(neutral_fields PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:-fno-trapping-math>")
# The loops ask for vectors whatever their kernel, and Clang warns of each kernel that it leaves scalar.
target_compile_options(neutral_fields PUBLIC "$<$<COMPILE_LANG_AND_ID:CXX,Clang,AppleClang,IntelLLVM>:-Wno-pass-failed>")
target_link_libraries(neutral_fields PUBLIC $<BUILD_INTERFACE:neutral_internal> PRIVATE fmt::fmt OpenMP::OpenMP_CXX)

# Adds the .cu files that name a target's kernels, in a build with CUDA: see kernels.cuh.
function(neutral_add_gpu_kernels target)
  if(NEUTRAL_CUDA)
    target_sources(${target} PRIVATE ${ARGN})
    target_link_libraries(${target} PRIVATE neutral_cuda_flags)
  endif()
endfunction()

neutral_add_gpu_kernels(neutral_fields gpu.cpp kernels.cu)
if(NEUTRAL_CUDA)
  target_compile_definitions(neutral_fields PUBLIC NEUTRAL_FIELDS_CUDA)
else()
  target_sources(neutral_fields PRIVATE no_gpu.cpp)
endif()
neutral_install_library(neutral_fields "Grids, arrays and loops for the companion solvers of neutral")
