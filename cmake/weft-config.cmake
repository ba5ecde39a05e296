# find_package(weft) gives weft::weft, weft::static, weft::shared, weft::command and weft_add_shaders().
include(${CMAKE_CURRENT_LIST_DIR}/weft-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/WeftShaders.cmake)
