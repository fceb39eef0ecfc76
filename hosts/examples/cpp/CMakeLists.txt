cmake_minimum_required(VERSION 3.22)
project(host LANGUAGES CXX)

find_package(neutral 0.1 REQUIRED)
add_executable(host host.cpp)
target_link_libraries(host PRIVATE neutral::neutral)

add_executable(tour tour.cpp)
target_link_libraries(tour PRIVATE neutral::neutral)
