# Each tests/AREA/test_NAME.c is one cmocka program. Other C files in its folder, and in support/, are its helpers.
find_package(cmocka REQUIRED)
find_package(Vulkan REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources} dxbc/assemble.c) # The samples are in every language.
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC _XOPEN_SOURCE=700 WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               WEFT_COMMAND="$<TARGET_FILE:weft>")
target_link_libraries(test_support PUBLIC weft_objects cmocka Vulkan::Vulkan EGL GLESv2 Threads::Threads)

file(GLOB test_sources CONFIGURE_DEPENDS */test_*.c)
foreach(source ${test_sources})
  get_filename_component(folder ${source} DIRECTORY)
  get_filename_component(area ${folder} NAME)
  get_filename_component(name ${source} NAME_WE)
  string(REPLACE "test_" "test_${area}_" target ${name})
  file(GLOB helpers CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
  add_executable(${target} ${source} ${helpers})
  target_link_libraries(${target} PRIVATE weft_objects test_support)
  add_dependencies(${target} weft)
  add_test(NAME ${target} COMMAND ${target})
endforeach()

# Programs that `make corpus` drives.
file(GLOB tool_sources CONFIGURE_DEPENDS tools/*.c)
foreach(source ${tool_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE weft_objects test_support)
endforeach()

add_subdirectory(fuzz)
