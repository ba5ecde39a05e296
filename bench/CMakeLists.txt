# The programs that bench/main.mjs drives. They use the library as a host would.
find_path(SPIRV_CROSS_DIR spirv_cross_c.h PATH_SUFFIXES spirv_cross REQUIRED)
find_library(SPIRV_CROSS_LIBRARY spirv-cross-c-shared REQUIRED)
find_path(VKD3D_DIR vkd3d_shader.h PATH_SUFFIXES vkd3d REQUIRED)
find_library(VKD3D_LIBRARY vkd3d-shader REQUIRED)

# It borrows the command's reader of shader info.
add_executable(measure_time measure_time.c input.c "$<FILTER:$<TARGET_OBJECTS:weft>,EXCLUDE,main\\.c>")
add_dependencies(measure_time weft)
target_include_directories(measure_time SYSTEM PRIVATE ${SPIRV_CROSS_DIR} ${VKD3D_DIR} ${SPIRV_HEADERS_DIR}/spirv/unified1)
target_compile_definitions(measure_time PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(measure_time PRIVATE weft_static ${SPIRV_CROSS_LIBRARY} ${VKD3D_LIBRARY} ${CJSON_LIBRARY} Threads::Threads)

add_executable(measure_memory measure_memory.c input.c)
target_link_libraries(measure_memory PRIVATE weft_static)

# Debian's SPIRV-Tools offers its optimiser only to C++.
enable_language(CXX)
find_library(SPIRV_TOOLS_LIBRARY SPIRV-Tools REQUIRED)
find_library(SPIRV_TOOLS_OPT_LIBRARY SPIRV-Tools-opt REQUIRED)
add_executable(measure_optimizer measure_optimizer.cpp input.c)
target_link_libraries(measure_optimizer PRIVATE weft_static ${SPIRV_TOOLS_OPT_LIBRARY} ${SPIRV_TOOLS_LIBRARY})
