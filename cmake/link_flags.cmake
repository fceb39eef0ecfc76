# An installed library names the very libraries that it was built against, as flags for the linker. The CMake package and
# the pkg-config files then agree, and a host searches for nothing, which in pure C or Fortran it often could not do.

# Appends to the list `flags` what links one library, given as a file, a name or a flag.
function(neutral_append_link_flag library)
  get_filename_component(folder "${library}" DIRECTORY)
  if(NOT IS_ABSOLUTE "${library}")
    string(REGEX REPLACE "^([^-].*)" "-l\\1" library "${library}")
  elseif(folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES AND library MATCHES "/lib([^/]+)\\.(so|a|dylib)[.0-9]*$")
    set(library -l${CMAKE_MATCH_1})
  endif()
  set(flags ${flags} ${library} PARENT_SCOPE)
endfunction()

# Sets `out` to the entries of a target's link interface, without CMake's marks of the folder that added them.
function(neutral_link_interface target out)
  get_property(entries TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
  list(FILTER entries EXCLUDE REGEX "^::@")
  set(${out} ${entries} PARENT_SCOPE)
endfunction()

# Appends to `flags` what links `item` and all that it links in turn. A library of headers adds nothing.
function(neutral_append_link_flags item)
  string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" item "${item}")
  if(TARGET "${item}")
    get_property(type TARGET ${item} PROPERTY TYPE)
    get_property(imported TARGET ${item} PROPERTY IMPORTED)
    if(imported AND NOT type STREQUAL "INTERFACE_LIBRARY")
      get_property(file TARGET ${item} PROPERTY LOCATION)
      neutral_append_link_flag("${file}")
    endif()
    neutral_link_interface(${item} entries)
    foreach(entry IN LISTS entries)
      neutral_append_link_flags("${entry}")
    endforeach()
  elseif(item AND NOT item MATCHES "\\$<")
    neutral_append_link_flag("${item}")
  endif()
  set(flags ${flags} PARENT_SCOPE)
endfunction()
