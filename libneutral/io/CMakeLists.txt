find_package(CLI11 REQUIRED)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)

# What any package's program needs: its command line, deck trees, meshes, errors, result files and progress. Of the core
# it uses only the geometry.
add_library(neutral_io_common
  common/cell_dataset.cpp
  common/command_line.cpp
  common/csv.cpp
  common/deck_tree.cpp
  common/empty_regions.cpp
  common/geometry.cpp
  common/hdf5.cpp
  common/hdf5_object.cpp
  common/json.cpp
  common/lines.cpp
  common/memory.cpp
  common/mesh_file.cpp
  common/node.cpp
  common/origin.cpp
  common/override.cpp
  common/params.cpp
  common/params_deck.cpp
  common/program.cpp
  common/regions.cpp
  common/simulation.cpp
  common/staged_file.cpp
  common/summary_parts.cpp
  common/text.cpp
  common/time_steps.cpp
  common/toml.cpp
  common/toml_scan.cpp
  common/value.cpp
  common/xdmf.cpp
  $<TARGET_OBJECTS:neutral_geometry>)
add_library(neutral::io_common ALIAS neutral_io_common)
target_include_directories(neutral_io_common PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/libneutral/include>")
target_compile_features(neutral_io_common INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
target_link_libraries(neutral_io_common PRIVATE
  CLI11::CLI11 fmt::fmt HDF5::HDF5 nlohmann_json::nlohmann_json pugixml::pugixml Threads::Threads tomlplusplus::tomlplusplus)
target_include_directories(neutral_io_common PRIVATE ${PROJECT_SOURCE_DIR}/libneutral)
# Optimising CLI11 would take longer than compiling it.
set_source_files_properties(common/command_line.cpp PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS NEUTRAL_VERSION="${PROJECT_VERSION}")

# Transport's decks, results, summaries and sweeps.
add_library(neutral_io
  nuclear/composition.cpp
  nuclear/laws.cpp
  nuclear/library.cpp
  nuclear/nuclide_file.cpp
  transport/agreement.cpp
  transport/as_run.cpp
  transport/cell_files.cpp
  transport/checkpoint_file.cpp
  transport/checkpoints.cpp
  transport/deck.cpp
  transport/evaluated_materials.cpp
  transport/geometry.cpp
  transport/materials.cpp
  transport/params_deck.cpp
  transport/ranks.cpp
  transport/result_file.cpp
  transport/run.cpp
  transport/run_options.cpp
  transport/sources.cpp
  transport/summary_text.cpp
  transport/summary_tree.cpp
  transport/sweep.cpp
  transport/sweep_report.cpp
  transport/table_file.cpp
  transport/table_reader.cpp
  transport/tallies.cpp)
add_library(neutral::io ALIAS neutral_io)
target_link_libraries(neutral_io PUBLIC neutral::io_common neutral::neutral PRIVATE fmt::fmt HDF5::HDF5 pugixml::pugixml ${CMAKE_DL_LIBS})
target_include_directories(neutral_io PRIVATE ${PROJECT_SOURCE_DIR}/libneutral)
target_include_directories(neutral_io SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")

foreach(target neutral_io_common neutral_io)
  # Nothing here is hot, and this level compiles much faster.
  target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
endforeach()
neutral_install_library(neutral_io_common "Decks and result files, for any of neutral's packages")
neutral_install_library(neutral_io "Decks, nuclear data and result files for neutral")
