# What makes a Release build with GCC both fast and small.
#
# The files below are a quarter of the code and, by callgrind over the benchmark's shaders, run nine tenths of the
# instructions. They are optimised for speed, and the rest for size. A file that a profile shows hot belongs here.
set(cold_sources ${library_sources})
macro(keep_fast folder)
  foreach(name ${ARGN})
    list(REMOVE_ITEM cold_sources ${PROJECT_SOURCE_DIR}/src/${folder}/${name}.c)
  endforeach()
endmacro()

keep_fast(base arena hash names number pool text)
keep_fast(dxbc decode operand uses)
keep_fast(flow carry place registers registers_merge registers_piece)
keep_fast(hlsl operation)
keep_fast(ir builder constant eval fold module op type uses)
keep_fast(msl dialect)
keep_fast(pass dead_code demand discard kill logic loops lower mask resource_uses rewrite simplifier simplify spread
          uniformity)
keep_fast(rdna blocks)
keep_fast(spirv/read annotation arithmetic block composite instruction memory reader value)
keep_fast(spirv/write function memory module operation type value)
keep_fast(text assignment c_operation c_prepare c_rule c_type chain declaration expression liveness lower namer operator
          plan reserved shape statement)
keep_fast(wgsl/read access apply call convert cursor expression lexer order scope statement type)
keep_fast(wgsl vocabulary)
keep_fast(wgsl/write operation)

if(NOT WEFT_SPEED_ONLY)
  set_source_files_properties(${cold_sources} PROPERTIES COMPILE_OPTIONS -Os)
  # Unwind tables are a tenth of the library. Errors do without them, and -g gives a debugger its own.
  target_compile_options(weft_objects PRIVATE -fno-asynchronous-unwind-tables)
endif()

# GCC optimises across files as it joins them, and still leaves plain machine code that any linker takes. It must keep
# a copy of each function that it has inlined everywhere, which the linker then drops.
target_compile_options(weft_objects PRIVATE -flto --param=max-inline-insns-auto=40)
list(APPEND join_options -flto=auto -flinker-output=nolto-rel --param=inline-unit-growth=60 -ffunction-sections
     -fdata-sections -Wl,--gc-sections,--gc-keep-exported)
