# What makes an optimised build with GCC both fast and small.
#
# The files below are half of the code and, by callgrind over real shaders, run nearly all of the instructions.
# Release optimises them for speed, and the rest for size. A file that a profile shows hot belongs here.
set(cold_sources ${library_sources})
macro(keep_fast folder)
  foreach(name ${ARGN})
    list(REMOVE_ITEM cold_sources ${PROJECT_SOURCE_DIR}/src/${folder}/${name}.c)
  endforeach()
endmacro()

keep_fast(base arena hash names number pool text)
keep_fast(dxbc arithmetic constants container control declare decode operand rdef reader regions resource signature
          uses)
keep_fast(flow carry loops place registers registers_merge registers_piece structure)
keep_fast(glsl combine module operation)
keep_fast(hlsl lower operation)
keep_fast(ir builder constant eval eval_lane fold module op type uses)
keep_fast(msl dialect lower memory)
keep_fast(pass algebra algebra_composite buffer_access combined dead_code demand dependence discard excursion exits
          guard image_types inline inline_overrides kill logic loops lower mask masks places pointers promote
          resource_uses rewrite simplifier simplify spread uniformity unmask wrapping)
keep_fast(rdna alu arithmetic blocks decode key lift narrow reader state)
keep_fast(spirv/read annotation arithmetic block composite constant function image instruction memory reader type value
          variable)
keep_fast(spirv/write function image memory module operation prepare type value)
keep_fast(text assignment c_constant c_module c_operation c_prepare c_rule c_type chain declaration expression literal
          liveness lower namer operator plan reserved shape statement)
keep_fast(wgsl/read access apply assignment attribute builtin call construct convert cursor declaration expression
          function lexer operator order scope statement struct type type_rule usage)
keep_fast(wgsl vocabulary)
keep_fast(wgsl/write constant layout lower module operation type)

if(NOT WEFT_SPEED_ONLY)
  set_source_files_properties(${cold_sources} PROPERTIES COMPILE_OPTIONS "-Os;-fno-ipa-sra")
  # Unwind tables are a tenth of the library. Errors do without them, and -g gives a debugger its own.
  target_compile_options(weft_objects PRIVATE -fno-asynchronous-unwind-tables)
endif()

# GCC optimises across files as it joins them, and still leaves plain machine code that any linker takes. It must keep
# a copy of each function that it has inlined everywhere, which the linker then drops.
target_compile_options(weft_objects PRIVATE -flto --param=max-inline-insns-auto=40)
list(APPEND join_options -flto=auto -flinker-output=nolto-rel --param=inline-unit-growth=60 -ffunction-sections
     -fdata-sections -Wl,--gc-sections,--gc-keep-exported)
