# A game's own project, which finds an installed Knoll: cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=THERE
cmake_minimum_required(VERSION 3.22)
project(KnollExample LANGUAGES C)

find_package(knoll REQUIRED)
add_executable(stream stream.c)
target_compile_features(stream PRIVATE c_std_11)
target_link_libraries(stream PRIVATE knoll::knoll)
