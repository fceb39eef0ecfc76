cmake_minimum_required(VERSION 3.22)
project(host LANGUAGES Fortran)

find_package(neutral 0.1 REQUIRED COMPONENTS fortran)
add_executable(host host.f90)
target_link_libraries(host PRIVATE neutral::fortran)

add_executable(tour tour.f90)
target_link_libraries(tour PRIVATE neutral::fortran)
