find_package(OpenMP REQUIRED COMPONENTS CXX)
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/threefry.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# What code needs that includes the library's own headers. Fusing multiplies and adds as the compiler sees fit would give
# each instruction set its own histories.
add_library(neutral_internal INTERFACE)
target_include_directories(neutral_internal INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/include")
target_include_directories(neutral_internal SYSTEM INTERFACE "${HIGHWAY_INCLUDE_DIR}" "${RANDOM123_INCLUDE_DIR}" "${XXHASH_INCLUDE_DIR}")
target_compile_options(neutral_internal INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno>")
target_compile_definitions(neutral_internal INTERFACE HWY_IS_DEBUG_BUILD=0 R123_USE_SSE=0 R123_USE_AES_NI=0)
target_link_libraries(neutral_internal INTERFACE fmt::fmt)

# Compiles sources into `target` once for each instruction set: see simd/target.h.
function(neutral_add_simd_sources target)
  set(sets scalar)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(PREPEND sets avx512 avx2)
  endif()
  set(highway_avx512 HWY_AVX3)
  set(highway_avx2 HWY_AVX2)
  foreach(set IN LISTS sets)
    add_library(${target}_${set} OBJECT ${ARGN})
    set_target_properties(${target}_${set} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
    target_link_libraries(${target}_${set} PRIVATE neutral_internal)
    target_compile_definitions(${target}_${set} PRIVATE NEUTRAL_SIMD=${set})
    if(highway_${set} AND NEUTRAL_SANITIZE MATCHES "address")
      # These checks make packs seven times as slow to compile. The scalar build of the same code keeps them.
      target_compile_options(${target}_${set} PRIVATE
        -fno-sanitize-address-use-after-scope -fno-sanitize=null,alignment,pointer-overflow,object-size,vptr)
    endif()
    if(highway_${set})
      # GCC interleaves independent chains of operations on x86 only when asked.
      target_compile_options(${target}_${set} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
      target_compile_definitions(${target}_${set} PRIVATE
        NEUTRAL_HIGHWAY HWY_COMPILE_ONLY_STATIC HWY_BASELINE_TARGETS=${highway_${set}})
    endif()
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_${set}>)
  endforeach()
endfunction()

# Meshes and shapes, which the programs that have no transport read too.
add_library(neutral_geometry OBJECT mesh/axes.cpp mesh/shapes.cpp solver/require.cpp)
set_target_properties(neutral_geometry PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(neutral_geometry PRIVATE neutral_internal)

add_library(neutral
  $<TARGET_OBJECTS:neutral_geometry>
  algorithms/stuck.cpp
  algorithms/tiled/binner.cpp
  algorithms/tiled/merger.cpp
  algorithms/tiled/tiled.cpp
  algorithms/trackers.cpp
  algorithms/waves.cpp
  bank/census.cpp
  bank/parcels.cpp
  bank/population.cpp
  checkpoint/file.cpp
  checkpoint/fingerprint.cpp
  checkpoint/load.cpp
  checkpoint/pieces.cpp
  checkpoint/save.cpp
  mesh/cells.cpp
  mesh/refills.cpp
  mesh/terrain.cpp
  parallel/blocks.cpp
  parallel/post.cpp
  parallel/ranks.cpp
  simd/dispatch.cpp
  solver/cpu_backend.cpp
  solver/cuda_backend.cpp
  solver/devices.cpp
  solver/plan.cpp
  solver/readers.cpp
  solver/rounds.cpp
  solver/setters.cpp
  solver/setup.cpp
  solver/solver.cpp
  solver/state.cpp
  solver/step.cpp
  solver/validate.cpp
  source/added.cpp
  source/cell_births.cpp
  source/source_shapes.cpp
  source/sources.cpp
  support/buffer.cpp
  support/team.cpp
  tally/mesh_tallies.cpp
  tally/reports.cpp
  tally/responses.cpp
  tally/scoring.cpp
  tally/statistics.cpp
  xs/evaluated/arrays.cpp
  xs/evaluated/bins.cpp
  xs/evaluated/nuclides.cpp
  xs/evaluated/reactions.cpp
  xs/evaluated/validate.cpp
  xs/floors.cpp
  xs/lookups.cpp
  xs/makeup.cpp
  xs/materials.cpp
  xs/tables.cpp)
neutral_add_simd_sources(neutral
  algorithms/blocks.cpp
  algorithms/tiled/cutter.cpp
  algorithms/tiled/flyer.cpp
  algorithms/wave_worker.cpp
  source/bearer.cpp
  tally/tile_scorer.cpp)
add_library(neutral::neutral ALIAS neutral)
# CMake refuses a feature of C++ in the folder of a host that has no C++ compiler.
target_compile_features(neutral INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
target_include_directories(neutral PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}/include")
target_link_libraries(neutral PRIVATE neutral_internal OpenMP::OpenMP_CXX)
if(NOT BUILD_SHARED_LIBS)
  # The C++ run time, which the linker of a C or Fortran host leaves out.
  set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(REMOVE_ITEM runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
  target_link_libraries(neutral INTERFACE ${runtime})
endif()
add_subdirectory(algorithms/cuda)
neutral_install_library(neutral "Monte Carlo neutron transport for multiphysics codes")
if(NEUTRAL_MPI)
  add_subdirectory(mpi)
endif()
