# Draws a world with OpenGL. As a project of its own: cmake -S examples/draw -B build-draw -DCMAKE_PREFIX_PATH=THERE
cmake_minimum_required(VERSION 3.22)
project(KnollDraw LANGUAGES CXX)

if(NOT TARGET knoll::knoll)
  find_package(knoll REQUIRED)
endif()
find_package(glm REQUIRED)
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)

add_executable(draw draw.cpp gl.cpp scene.cpp)
target_compile_features(draw PRIVATE cxx_std_17)
target_compile_definitions(draw PRIVATE SCENE_SHADERS="${CMAKE_CURRENT_SOURCE_DIR}/scene.glsl")
target_link_libraries(draw PRIVATE knoll::knoll glm::glm PNG::PNG PkgConfig::epoxy)
