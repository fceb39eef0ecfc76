cmake_minimum_required(VERSION 3.22)
project(host LANGUAGES C)

find_package(neutral 0.1 REQUIRED COMPONENTS mpi)
add_executable(host host.c)
target_link_libraries(host PRIVATE neutral::mpi)
