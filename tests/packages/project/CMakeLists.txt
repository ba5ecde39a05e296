# A user's project. It takes Weft from REPOSITORY if that is set, and otherwise finds an installed one.
cmake_minimum_required(VERSION 3.16)
project(game C CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(weft GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(weft)
else()
  find_package(weft 0.1 REQUIRED)
endif()

add_executable(host host.c)
target_link_libraries(host PRIVATE weft::weft)

add_executable(embedded embedded.cpp)
target_link_libraries(embedded PRIVATE weft::shared)
weft_add_shaders(embedded C_ARRAY BASE_DIRECTORY shaders SOURCES shaders/post/blur.wgsl OPTIONS --override radius=7)

weft_add_shaders(assets shaders/lit.wgsl FORMAT wgsl OUTPUT_DIRECTORY assets OPTIONS --minify)
