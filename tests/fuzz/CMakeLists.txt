# The library is instrumented by the flags that `make fuzz` gives, and the fuzzer's own code is not.
file(GLOB fuzzer_sources CONFIGURE_DEPENDS *.c)
get_target_property(command_sources weft SOURCES)
list(FILTER command_sources EXCLUDE REGEX "/main.c$")
add_executable(fuzzer EXCLUDE_FROM_ALL ${fuzzer_sources} ${command_sources})
set_source_files_properties(${fuzzer_sources} PROPERTIES COMPILE_OPTIONS
                            "$<$<C_COMPILER_ID:Clang>:-fno-sanitize=fuzzer-no-link>")
target_include_directories(fuzzer PRIVATE ..)
target_include_directories(fuzzer SYSTEM PRIVATE ${CJSON_INCLUDE_DIR})
target_compile_definitions(fuzzer PRIVATE _XOPEN_SOURCE=700)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzzer PRIVATE weft_objects Threads::Threads ${CJSON_LIBRARY})
