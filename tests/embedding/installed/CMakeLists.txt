# Components of an installed package, from pure C.
cmake_minimum_required(VERSION 3.22)
project(installed LANGUAGES C)

find_package(neutral QUIET COMPONENTS photons)
if(neutral_FOUND)
  message(FATAL_ERROR "A component that does not exist was found.")
endif()
find_package(neutral 0.0 QUIET)
if(neutral_FOUND)
  message(FATAL_ERROR "Another minor version was accepted.")
endif()

find_package(neutral REQUIRED OPTIONAL_COMPONENTS io photons)
if(neutral_io_FOUND)
  add_executable(deck deck.c)
  target_link_libraries(deck PRIVATE neutral::io)
endif()
