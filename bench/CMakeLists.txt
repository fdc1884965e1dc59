find_package(benchmark REQUIRED)
find_path(KNOLL_STB_INCLUDE stb_perlin.h PATH_SUFFIXES stb REQUIRED)
# An optional peer. To include it, add its install prefix to CMAKE_PREFIX_PATH.
find_package(FastNoise2 QUIET)

add_executable(knoll-bench main.cpp noise.cpp noise_stb.cpp chunks.cpp scatter.cpp)
target_include_directories(knoll-bench SYSTEM PRIVATE ${KNOLL_STB_INCLUDE})
target_link_libraries(knoll-bench PRIVATE knoll_world benchmark::benchmark)
if(FastNoise2_FOUND)
  target_sources(knoll-bench PRIVATE noise_fastnoise2.cpp)
  target_link_libraries(knoll-bench PRIVATE FastNoise2::FastNoise)
endif()
