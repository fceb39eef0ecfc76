# The modules neutral, neutral_io and neutral_mpi, each a library over the C interface of its namesake.
set(CMAKE_Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/modules)
file(MAKE_DIRECTORY ${CMAKE_Fortran_MODULE_DIRECTORY})

add_library(neutral_fortran
  c_functions.f90 c_records.f90 interop.f90 neutral.f90 options.f90 parts.f90 problems.f90 results.f90 solvers.f90
  types.f90 views.f90)
add_library(neutral::fortran ALIAS neutral_fortran)
target_include_directories(neutral_fortran PUBLIC ${CMAKE_Fortran_MODULE_DIRECTORY})
target_link_libraries(neutral_fortran PRIVATE neutral::neutral)
neutral_install_library(neutral_fortran "The Fortran module neutral" neutral/fortran)

if(TARGET neutral::io)
  add_library(neutral_fortran_io neutral_io.f90)
  add_library(neutral::fortran_io ALIAS neutral_fortran_io)
  target_link_libraries(neutral_fortran_io PUBLIC neutral::fortran PRIVATE neutral::io)
  neutral_install_library(neutral_fortran_io "The Fortran module neutral_io: decks and evaluated data")
endif()

if(TARGET neutral::mpi)
  find_package(MPI COMPONENTS Fortran)
endif()
if(TARGET neutral::mpi AND MPI_Fortran_HAVE_F08_MODULE)
  add_library(neutral_fortran_mpi neutral_mpi.f90)
  add_library(neutral::fortran_mpi ALIAS neutral_fortran_mpi)
  target_link_libraries(neutral_fortran_mpi PUBLIC neutral::fortran MPI::MPI_Fortran PRIVATE neutral::mpi)
  neutral_install_library(neutral_fortran_mpi "The Fortran module neutral_mpi")
endif()

if(NEUTRAL_INSTALL)
  install(DIRECTORY ${CMAKE_Fortran_MODULE_DIRECTORY}/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/neutral/fortran)
endif()
