# A plug-in needs the library's headers, and links to nothing.
foreach(plugin example_tracker example_lookup)
  add_library(${plugin} MODULE ${plugin}.cpp)
  target_include_directories(${plugin} PRIVATE ${PROJECT_SOURCE_DIR}/libneutral/include)
  set_target_properties(${plugin} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins)
endforeach()
