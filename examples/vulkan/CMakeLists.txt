cmake_minimum_required(VERSION 3.21)
project(weft_vulkan_example C)

find_package(weft REQUIRED)
find_package(Vulkan REQUIRED)
add_executable(double double.c)
target_link_libraries(double PRIVATE weft::weft Vulkan::Vulkan)
