find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED HINTS "${Python_SITELIB}/nanobind/cmake")

nanobind_add_module(neutral_python NB_SUPPRESS_WARNINGS module.cpp)
target_compile_options(nanobind-static PRIVATE -w)  # its warnings are not ours to fix
target_compile_definitions(neutral_python PRIVATE NEUTRAL_VERSION="${PROJECT_VERSION}")
target_link_libraries(neutral_python PRIVATE neutral::io)
if(TARGET neutral::mpi)
  target_compile_definitions(neutral_python PRIVATE NEUTRAL_WITH_MPI)
  target_link_libraries(neutral_python PRIVATE neutral::mpi)
endif()
# The library's symbols stay inside the module, and it finds HDF5 and the rest where it was linked to them.
target_link_options(neutral_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
set(package "${PROJECT_BINARY_DIR}/python/neutral")
set_target_properties(neutral_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}" INSTALL_RPATH_USE_LINK_PATH ON)

if(SKBUILD)
  install(TARGETS neutral_python LIBRARY DESTINATION neutral COMPONENT python)
else()
  # So that PYTHONPATH=build/python finds the whole package.
  file(MAKE_DIRECTORY "${package}")
  file(GLOB files CONFIGURE_DEPENDS neutral/*.py neutral/*.pyi neutral/py.typed)
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    file(CREATE_LINK "${file}" "${package}/${name}" SYMBOLIC)
  endforeach()
endif()
