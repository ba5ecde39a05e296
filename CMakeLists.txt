cmake_minimum_required(VERSION 3.16)
file(STRINGS include/weft.h version_line REGEX "define WEFT_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(weft VERSION ${version} LANGUAGES C)

option(WEFT_BUILD_TESTS "Build the tests" OFF)
option(WEFT_BUILD_BENCH "Build the benchmarks" OFF)
option(WEFT_WERROR "Treat warnings as errors" OFF)
option(WEFT_SANITIZE "Use ASan and UBSan, and validate the IR after every pass" OFF)

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Fusing a multiply with an add would make constants depend on the machine.
add_compile_options(-Wall -Wextra -Wconversion -ffp-contract=off $<$<BOOL:${WEFT_WERROR}>:-Werror>)
if(WEFT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(WEFT_VALIDATE)
endif()

find_path(SPIRV_HEADERS_DIR spirv/unified1/spirv.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include REQUIRED)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
add_library(weft_objects OBJECT ${library_sources})
target_include_directories(weft_objects PUBLIC include src)
target_include_directories(weft_objects SYSTEM PUBLIC ${SPIRV_HEADERS_DIR})
target_link_libraries(weft_objects PUBLIC m)

# Joining the objects into one lets the library's own names be made local, so that none can clash with a host's.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND CMAKE_OBJCOPY AND NOT WEFT_SANITIZE)
  set(library_objects ${CMAKE_CURRENT_BINARY_DIR}/weft.o)
  # GCC can also optimise across files as it joins them, and still leave plain machine code that any linker takes.
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 10
     AND CMAKE_BUILD_TYPE STREQUAL "Release")
    target_compile_options(weft_objects PRIVATE -flto --param=max-inline-insns-auto=40)
    set(join_options -flto=auto -flinker-output=nolto-rel --param=inline-unit-growth=60)
  endif()
  add_custom_command(
    OUTPUT ${library_objects}
    COMMAND ${CMAKE_C_COMPILER} ${join_options} -r -nostdlib -o ${library_objects} $<TARGET_OBJECTS:weft_objects>
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${library_objects}
    DEPENDS weft_objects $<TARGET_OBJECTS:weft_objects>
    COMMAND_EXPAND_LISTS)
else()
  set(library_objects $<TARGET_OBJECTS:weft_objects>)
endif()

add_library(weft_static STATIC ${library_objects})
add_library(weft_shared SHARED ${library_objects})
add_dependencies(weft_shared weft_static) # Or both might join the objects at once.
foreach(library weft_static weft_shared)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME weft LINKER_LANGUAGE C)
  target_include_directories(${library} PUBLIC include)
  target_link_libraries(${library} PUBLIC m)
endforeach()
set_target_properties(weft_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

find_package(Threads REQUIRED)
find_path(CJSON_INCLUDE_DIR cjson/cJSON.h REQUIRED)
find_library(CJSON_LIBRARY cjson REQUIRED)
file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(weft ${command_sources})
target_compile_definitions(weft PRIVATE _XOPEN_SOURCE=700)
target_include_directories(weft SYSTEM PRIVATE ${CJSON_INCLUDE_DIR})
target_link_libraries(weft PRIVATE weft_static Threads::Threads ${CJSON_LIBRARY})

if(WEFT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(WEFT_BUILD_BENCH)
  add_subdirectory(bench)
endif()
