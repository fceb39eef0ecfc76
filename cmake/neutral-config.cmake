# What find_package(neutral) reads. A component NAME is the target neutral::NAME.

include("${CMAKE_CURRENT_LIST_DIR}/neutral-targets.cmake")

foreach(_neutral_component IN LISTS neutral_FIND_COMPONENTS)
  if(TARGET neutral::${_neutral_component})
    set(neutral_${_neutral_component}_FOUND TRUE)
  else()
    set(neutral_${_neutral_component}_FOUND FALSE)
    if(neutral_FIND_REQUIRED_${_neutral_component})
      set(neutral_FOUND FALSE)
      string(APPEND neutral_NOT_FOUND_MESSAGE "This installation of neutral has no component '${_neutral_component}'. ")
    endif()
  endif()
endforeach()
unset(_neutral_component)
