# The targets weft::static and weft::shared, and weft::weft, which is the one that BUILD_SHARED_LIBS asks for.
add_library(weft_objects OBJECT ${library_sources})
target_include_directories(weft_objects PUBLIC include src)
target_link_libraries(weft_objects PUBLIC m)
file(GLOB api_sources src/api/*.c)
set_source_files_properties(${api_sources} PROPERTIES COMPILE_DEFINITIONS "${language_definitions}")

if(library_sources MATCHES "/src/spirv/")
  find_path(SPIRV_HEADERS_DIR spirv/unified1/spirv.h HINTS ENV VULKAN_SDK PATHS /usr /usr/local PATH_SUFFIXES include
            CMAKE_FIND_ROOT_PATH_BOTH)
  if(NOT SPIRV_HEADERS_DIR)
    message(FATAL_ERROR "Weft needs SPIRV-Headers. Install them, or set SPIRV_HEADERS_DIR to the folder above spirv/.")
  endif()
  set(spirv_headers ${SPIRV_HEADERS_DIR})
  if(CMAKE_CROSSCOMPILING) # The host's other headers must stay out of sight.
    set(spirv_headers ${PROJECT_BINARY_DIR}/headers)
    file(COPY ${SPIRV_HEADERS_DIR}/spirv DESTINATION ${spirv_headers} FILES_MATCHING PATTERN *.h)
  endif()
  target_include_directories(weft_objects SYSTEM PUBLIC ${spirv_headers})
endif()

# Joining the objects into one lets the library's own names be made local, so that none can clash with a host's.
get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND CMAKE_OBJCOPY AND NOT WEFT_SANITIZE AND NOT is_multi_config)
  set(library_objects ${PROJECT_BINARY_DIR}/weft.o)
  separate_arguments(join_options NATIVE_COMMAND "${CMAKE_C_FLAGS}")
  list(FILTER join_options INCLUDE REGEX "^(-m|--target=|-flto)")
  if(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILER_ID STREQUAL "Clang")
    list(APPEND join_options --target=${CMAKE_C_COMPILER_TARGET})
  endif()
  if(WEFT_IS_I386) # Or the host's copy of a compiler's helper would displace this one, which is about to be local.
    list(APPEND join_options -Wl,--force-group-allocation)
  endif()
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 10
     AND CMAKE_BUILD_TYPE MATCHES "^(Release|MinSizeRel)$")
    include(cmake/Tuning.cmake)
  endif()
  add_custom_command(
    OUTPUT ${library_objects}
    COMMAND ${CMAKE_C_COMPILER} ${join_options} -r -nostdlib -o ${library_objects} $<TARGET_OBJECTS:weft_objects>
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${library_objects}
    DEPENDS weft_objects $<TARGET_OBJECTS:weft_objects>
    COMMAND_EXPAND_LISTS VERBATIM)
else()
  set(library_objects $<TARGET_OBJECTS:weft_objects>)
endif()

add_library(weft_static STATIC ${library_objects})
add_library(weft_shared SHARED ${library_objects})
add_dependencies(weft_shared weft_static) # Or both might join the objects at once.
foreach(kind static shared)
  add_library(weft::${kind} ALIAS weft_${kind})
  set_target_properties(weft_${kind} PROPERTIES OUTPUT_NAME weft EXPORT_NAME ${kind} LINKER_LANGUAGE C)
  target_include_directories(weft_${kind} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(weft_${kind} PUBLIC m)
endforeach()
set_target_properties(weft_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
# The tables' pointers take 24 bytes each to relocate, or one bit where the linker and the C library can pack them.
include(CheckLinkerFlag)
check_linker_flag(C -Wl,--fatal-warnings,-z,pack-relative-relocs WEFT_CAN_PACK_RELOCATIONS)
include(CheckSymbolExists)
check_symbol_exists(DT_RELR elf.h WEFT_CAN_LOAD_PACKED_RELOCATIONS)
if(WEFT_CAN_PACK_RELOCATIONS AND WEFT_CAN_LOAD_PACKED_RELOCATIONS AND NOT WEFT_SANITIZE)
  target_link_options(weft_shared PRIVATE -Wl,-z,pack-relative-relocs)
endif()
if(NOT PROJECT_IS_TOP_LEVEL AND NOT WEFT_INSTALL)
  set_target_properties(weft_shared PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# A DLL exports what a list says, so that the same objects serve the static library too.
if(WIN32)
  file(STRINGS include/weft.h exports REGEX "^WEFT_API ")
  string(REGEX MATCHALL "weft_[a-z_]+\\(" exports "${exports}")
  string(REPLACE "(" "\n" exports ${exports})
  file(CONFIGURE OUTPUT weft.def CONTENT "EXPORTS\n${exports}")
  target_sources(weft_shared PRIVATE ${PROJECT_BINARY_DIR}/weft.def)
endif()

add_library(weft_library INTERFACE)
add_library(weft::weft ALIAS weft_library)
set_target_properties(weft_library PROPERTIES EXPORT_NAME weft)
if(BUILD_SHARED_LIBS)
  target_link_libraries(weft_library INTERFACE weft_shared)
else()
  target_link_libraries(weft_library INTERFACE weft_static)
endif()
