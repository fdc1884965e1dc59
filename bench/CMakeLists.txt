find_package(benchmark REQUIRED)
find_path(KNOLL_STB_INCLUDE stb_perlin.h PATH_SUFFIXES stb REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(knoll-bench)
knoll_sources(knoll-bench ${sources})
target_include_directories(knoll-bench PRIVATE .)
target_include_directories(knoll-bench SYSTEM PRIVATE ${KNOLL_STB_INCLUDE})
target_link_libraries(knoll-bench PRIVATE knoll_view benchmark::benchmark ${CMAKE_DL_LIBS})
target_include_directories(knoll-bench PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(knoll-bench PRIVATE KNOLL_LIBRARY="$<TARGET_FILE:knoll>"
  KNOLL_FROZEN_PRESETS="${PROJECT_SOURCE_DIR}/tests/compat/format-1/presets")
add_dependencies(knoll-bench knoll)

# Each optional peer has a source and a file that looks for it. To include one, add its prefix to CMAKE_PREFIX_PATH.
file(GLOB peers CONFIGURE_DEPENDS peers/*.cmake)
foreach(peer IN LISTS peers)
  include(${peer})
endforeach()

# What the WebAssembly build is measured against.
add_executable(knoll-chunk-rate EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/engines/web/native/chunk_rate.cpp)
target_link_libraries(knoll-chunk-rate PRIVATE knoll_capi)
