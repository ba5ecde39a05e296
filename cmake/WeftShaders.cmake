# weft_add_shaders(TARGET [SOURCES] file... [FORMAT spirv] [C_ARRAY] [OPTIONS option...]
#                  [BASE_DIRECTORY dir] [OUTPUT_DIRECTORY dir] [OUTPUT_VARIABLE name])
#
# Translates each file at build time, with a command of its own. docs/building.md is the manual.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

function(weft_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg C_ARRAY "FORMAT;BASE_DIRECTORY;OUTPUT_DIRECTORY;OUTPUT_VARIABLE"
                        "SOURCES;OPTIONS")
  list(PREPEND arg_SOURCES ${arg_UNPARSED_ARGUMENTS})
  if(NOT arg_SOURCES)
    message(FATAL_ERROR "weft_add_shaders(${target}) has no shaders")
  endif()
  if(WEFT_EXECUTABLE)
    set(command "${WEFT_EXECUTABLE}")
  elseif(TARGET weft::command AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
    set(command weft::command)
  else()
    message(FATAL_ERROR "weft_add_shaders needs a weft command that runs on this machine: set WEFT_EXECUTABLE to one")
  endif()
  if(NOT arg_FORMAT)
    set(arg_FORMAT spirv)
  endif()
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY ${target}_shaders)
  endif()
  string(REPLACE spirv spv extension ${arg_FORMAT})
  string(REPLACE msl metal extension ${extension})
  get_filename_component(base "${arg_BASE_DIRECTORY}" ABSOLUTE)
  get_filename_component(folder "${arg_OUTPUT_DIRECTORY}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")

  set(outputs "")
  foreach(source IN LISTS arg_SOURCES)
    get_filename_component(source "${source}" ABSOLUTE)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${base}" OUTPUT_VARIABLE name)
    if(NOT name OR name MATCHES "^\\.\\./")
      cmake_path(GET source FILENAME name)
    endif()
    cmake_path(REPLACE_EXTENSION name LAST_ONLY ${extension})
    set(array "")
    if(arg_C_ARRAY)
      string(MAKE_C_IDENTIFIER "${name}" identifier)
      set(array --c-array ${identifier})
      string(APPEND name .h)
    endif()
    set(output "${folder}/${name}")
    if(output IN_LIST outputs)
      message(FATAL_ERROR "weft_add_shaders(${target}) would write two shaders to ${output}")
    endif()
    list(APPEND outputs "${output}")
    cmake_path(GET output PARENT_PATH parent)
    add_custom_command(
      OUTPUT "${output}"
      COMMAND ${CMAKE_COMMAND} -E make_directory "${parent}"
      COMMAND ${command} "${source}" -f ${arg_FORMAT} -o "${output}" --depfile "${output}.d" ${array} ${arg_OPTIONS}
      DEPENDS "${source}" ${command}
      DEPFILE "${output}.d"
      COMMENT "Translating ${name}"
      VERBATIM)
  endforeach()

  if(NOT TARGET ${target})
    add_custom_target(${target} ALL)
  endif()
  # A target of its own, so that this works for one that another directory made.
  string(MD5 key "${outputs}")
  string(SUBSTRING ${key} 0 8 key)
  add_custom_target(${target}_shaders_${key} DEPENDS ${outputs})
  add_dependencies(${target} ${target}_shaders_${key})
  get_target_property(type ${target} TYPE)
  if(arg_C_ARRAY AND type STREQUAL "INTERFACE_LIBRARY")
    target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  elseif(arg_C_ARRAY AND NOT type STREQUAL "UTILITY")
    target_include_directories(${target} PRIVATE "${folder}")
  endif()
  if(arg_OUTPUT_VARIABLE)
    set(${arg_OUTPUT_VARIABLE} "${outputs}" PARENT_SCOPE)
  endif()
endfunction()

cmake_policy(POP)
