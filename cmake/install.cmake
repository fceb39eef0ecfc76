# How libraries and programs are installed. Every path is relative to the prefix, so an installation can be moved.

include(${CMAKE_CURRENT_LIST_DIR}/link_flags.cmake)
if(NEUTRAL_INSTALL)
  include(GNUInstallDirs)
  include(CMakePackageConfigHelpers)
endif()

# Lets `target`, once in `folder`, find our libraries and those of others.
function(neutral_set_rpath target folder)
  file(RELATIVE_PATH to_libraries "${folder}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  if(BUILD_SHARED_LIBS)
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${to_libraries}")
  endif()
  set_property(TARGET ${target} PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()

function(neutral_install_program target)
  if(NEUTRAL_INSTALL)
    neutral_set_rpath(${target} "${CMAKE_INSTALL_FULL_BINDIR}")
    install(TARGETS ${target})
  endif()
endfunction()

# Sets `out` to the name by which pkg-config knows one of our libraries: neutral, neutral-io, neutral-fortran-mpi.
function(neutral_pkg_config_name library out)
  string(REGEX REPLACE "::|_" "-" name "${library}")
  string(REPLACE "neutral-neutral" "neutral" name "${name}")
  set(${out} ${name} PARENT_SCOPE)
endfunction()

# Sorts what `target` links into `ours`, a list of targets, and the `flags` and `includes` of others' libraries.
function(neutral_sort_dependencies target)
  set(ours "")
  set(flags "")
  set(includes "")
  neutral_link_interface(${target} entries)
  foreach(entry IN LISTS entries)
    if(entry MATCHES "^(\\$<LINK_ONLY:)?neutral::")
      list(APPEND ours "${entry}")
      continue()
    endif()
    neutral_append_link_flags("${entry}")
    if(TARGET "${entry}")  # and so public: its headers show in ours
      get_property(folders TARGET ${entry} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
      list(APPEND includes ${folders})
    endif()
  endforeach()
  list(FILTER includes EXCLUDE REGEX "\\$<")
  foreach(list ours flags includes)
    set(${list} ${${list}} PARENT_SCOPE)
  endforeach()
endfunction()

# Installs the pkg-config file of `target`, from its caller's `description`, `ours`, `flags` and `includes`.
function(neutral_install_pkg_config target)
  neutral_pkg_config_name(${target} name)
  string(REGEX REPLACE "\\$<LINK_ONLY:|>" "" ours "${ours}")
  neutral_pkg_config_name("${ours}" names)
  foreach(folder IN LISTS ARGN)
    list(PREPEND includes "\${includedir}/${folder}")
  endforeach()
  list(TRANSFORM includes PREPEND -I)
  # A host then runs with no LD_LIBRARY_PATH, as one that CMake builds does.
  set(rpaths ${flags})
  list(FILTER rpaths INCLUDE REGEX "^/.*\\.(so|dylib)[.0-9]*$")
  if(BUILD_SHARED_LIBS)
    list(PREPEND rpaths [[${libdir}/]])
  endif()
  list(TRANSFORM rpaths REPLACE "^(.*)/[^/]*$" "-Wl,-rpath,\\1")
  list(REMOVE_DUPLICATES rpaths)
  if(NOT CMAKE_SKIP_INSTALL_RPATH AND NOT CMAKE_SKIP_RPATH)
    list(APPEND flags ${rpaths})
  endif()
  foreach(list names flags includes)
    list(JOIN ${list} " " ${list})
  endforeach()
  file(RELATIVE_PATH to_headers "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library.pc.in ${PROJECT_BINARY_DIR}/pkgconfig/${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/pkgconfig/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# Installs the library neutral_NAME as neutral::NAME and as neutral-NAME.pc, with the headers under include/ in the calling
# folder. Call it after the target's last target_link_libraries(), in which our own libraries are named neutral::NAME.
# Further arguments are folders under the installed include/ that its users search too.
function(neutral_install_library target description)
  string(REGEX REPLACE "^neutral_" "" component ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${component} POSITION_INDEPENDENT_CODE ON DEFINE_SYMBOL "")
  if(NOT NEUTRAL_INSTALL)
    return()
  endif()

  neutral_sort_dependencies(${target})
  get_property(built TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
  set_property(TARGET ${target} PROPERTY
    INTERFACE_LINK_LIBRARIES "$<BUILD_INTERFACE:${built}>;$<INSTALL_INTERFACE:${ours};${flags}>")
  foreach(property INTERFACE_INCLUDE_DIRECTORIES INTERFACE_COMPILE_DEFINITIONS INTERFACE_COMPILE_OPTIONS)
    get_property(built TARGET ${target} PROPERTY ${property})
    set_property(TARGET ${target} PROPERTY ${property} "$<BUILD_INTERFACE:${built}>")
  endforeach()

  # Until version 1, each minor version may change the binary interface.
  set_target_properties(${target} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  neutral_set_rpath(${target} "${CMAKE_INSTALL_FULL_LIBDIR}")
  set(own_includes ${ARGN})
  list(TRANSFORM own_includes PREPEND ${CMAKE_INSTALL_INCLUDEDIR}/)
  install(TARGETS ${target} EXPORT neutral INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${own_includes} ${includes})
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include)
    install(DIRECTORY include/ TYPE INCLUDE)
  endif()
  neutral_install_pkg_config(${target} ${ARGN})
endfunction()

# Installs what find_package(neutral) reads.
function(neutral_install_package)
  set(folder ${CMAKE_INSTALL_LIBDIR}/cmake/neutral)
  write_basic_package_version_file(neutral-config-version.cmake COMPATIBILITY SameMinorVersion)
  install(EXPORT neutral NAMESPACE neutral:: FILE neutral-targets.cmake DESTINATION ${folder})
  install(FILES ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/neutral-config.cmake
    ${CMAKE_CURRENT_BINARY_DIR}/neutral-config-version.cmake DESTINATION ${folder})
endfunction()
