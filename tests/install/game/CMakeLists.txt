# An outside project. It finds an installed Knoll, or builds it from KNOLL_URL with fast maths on for everything.
cmake_minimum_required(VERSION 3.22)
project(Game LANGUAGES C)

if(KNOLL_URL)
  enable_language(CXX)
  add_compile_options(-ffast-math -march=native)
  add_link_options(-ffast-math)
  include(FetchContent)
  FetchContent_Declare(knoll GIT_REPOSITORY ${KNOLL_URL} GIT_TAG origin/main)
  FetchContent_MakeAvailable(knoll)
else()
  find_package(knoll 0.1 REQUIRED COMPONENTS static)
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE knoll::knoll)
add_executable(static-game game.c)
target_link_libraries(static-game PRIVATE knoll::static)
