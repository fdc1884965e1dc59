# Checks that includes run one way: between the parts of src/, and between the folders of a part.
cmake_minimum_required(VERSION 3.22)

# A folder includes only from those before it, so there is no cycle. "." is the part's own top folder.
set(folders_of_src/place . scatter cover earthworks sites roads town by_hand country)
set(folders_of_src/io system . codecs gdal images meshes gltf grids loader)
set(folders_of_src/world settings domain ground biomes water watershed finish heights volume tiles . query collision color_map edits persist)
set(folders_of_src/models plants . buildings)
set(folders_of_src/bake store maps job scene godot engines area tiled .)
set(folders_of_src/view camera stills stats live)
set(folders_of_apps/editor style session tools inspector viewport dialogs .)

function(folder_of path result)
  if(path MATCHES "^([a-z_]+)/")
    set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
  else()
    set(${result} . PARENT_SCOPE)
  endif()
endfunction()

# `prefix` is what an include of one of the part's own files begins with.
function(check_folders part prefix)
  file(GLOB_RECURSE files RELATIVE ${ROOT}/${part} ${ROOT}/${part}/*.?pp)
  foreach(file IN LISTS files)
    folder_of(${file} folder)
    list(FIND folders_of_${part} ${folder} rank)
    if(rank EQUAL -1)
      message(SEND_ERROR "${part}/${file} is in a folder that tests/layering.cmake does not list")
    endif()
    file(STRINGS ${ROOT}/${part}/${file} includes REGEX "^#include \"${prefix}")
    foreach(include IN LISTS includes)
      string(REGEX REPLACE "^#include \"${prefix}([^\"]*)\".*" "\\1" included "${include}")
      folder_of(${included} other)
      list(FIND folders_of_${part} ${other} other_rank)
      if(other_rank GREATER rank)
        message(SEND_ERROR "${part}/${file} is below ${other}, and may not have: ${include}")
      endif()
    endforeach()
  endforeach()
endfunction()

foreach(part models place world io bake view)
  check_folders(src/${part} ${part}/)
endforeach()
check_folders(apps/editor "")

# A part includes only from those that src/CMakeLists.txt says it uses, which are listed above it. The runtime, whose
# lines there are not indented, includes nothing that opens files or draws.
file(STRINGS ${ROOT}/src/CMakeLists.txt declarations REGEX "knoll_part\\(")
set(earlier "")
foreach(declaration IN LISTS declarations)
  string(REGEX MATCH "^( *)knoll_part\\(([a-z]+)( USES ([a-z ]+))?" matched "${declaration}")
  set(indent "${CMAKE_MATCH_1}")
  set(part ${CMAKE_MATCH_2})
  string(REGEX MATCHALL "[a-z]+" uses "${CMAKE_MATCH_4}")
  foreach(used IN LISTS uses)
    if(NOT used IN_LIST earlier)
      message(SEND_ERROR "${part} uses ${used}, which is not above it")
    endif()
  endforeach()
  list(APPEND earlier ${part})

  file(GLOB_RECURSE files ${ROOT}/src/${part}/*.?pp)
  foreach(file IN LISTS files)
    file(STRINGS ${file} includes REGEX "^#include")
    foreach(include IN LISTS includes)
      if(include MATCHES "\"([a-z]+)/")
        if(NOT ";${part};${uses};" MATCHES ";${CMAKE_MATCH_1};")
          message(SEND_ERROR "${file} may not have: ${include}")
        endif()
      elseif(indent STREQUAL "" AND include MATCHES "<(filesystem|fstream|cstdio|iostream|random|epoxy/.*|png.h)>")
        message(SEND_ERROR "${file} is in the runtime, and may not have: ${include}")
      endif()
    endforeach()
  endforeach()
endforeach()

file(GLOB folders LIST_DIRECTORIES true RELATIVE ${ROOT}/src ${ROOT}/src/*)
list(REMOVE_ITEM folders CMakeLists.txt ${earlier})
if(folders)
  message(SEND_ERROR "not declared as parts: ${folders}")
endif()

# Only the files that match `allowed` may have a line that matches `pattern`.
function(confine pattern allowed)
  file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/src/*.?pp ${ROOT}/apps/*.?pp)
  list(FILTER files EXCLUDE REGEX "${allowed}")
  foreach(file IN LISTS files)
    file(STRINGS ${ROOT}/${file} lines REGEX "${pattern}")
    if(lines)
      message(SEND_ERROR "${file} may not have: ${lines}")
    endif()
  endforeach()
endfunction()

# Other code asks what a world can do, and never which kind it is or how it was compiled.
confine("Kind::(endless|planet|region|volume|tiles)|\"world/stages.hpp\"" "^src/world/")
# The scale is read once, and whatever generates a world works in the recipe's metres.
confine("[.>]world_scale" "^src/world/(stages|settings/settings).cpp$")
# Outside world/, only what shows a recipe's values or places a person in the world converts lengths.
confine("to_game|to_recipe" "^(src/world/|src/view/|apps/editor/|src/capi/setting.cpp)")
# Only the folders called system speak to an operating system.
confine("^#include <(windows|unistd|dlfcn|io|process|fcntl|sys/.*|epoxy/egl)\\.h>" "^src/(io|render)/system/")
# GLM's geometric functions would be chosen over Knoll's own for some vectors, and so change what is generated.
confine("^#include <glm/(glm\\.hpp|geometric|matrix|gt[cx]/|ext/(matrix|quaternion))" "^(src/(look|render|io/gltf)/|apps/)")
# No generator reads the format of its recipe.
confine("settings(\\(\\))?\\.format" "^src/world/settings/")
