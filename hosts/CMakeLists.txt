add_subdirectory(fields)
add_subdirectory(cli)
