# Most of the time that a compiler or a linter spends on one of our files goes on its headers. So a target's sources are
# compiled together, as one unit, and a name that is local to a file must be unique in its unit.

# The large targets have several units, or cores would be idle. In alphabetical order, these folders begin a new one.
set(knoll_unit_starts src_place_town src_world_ground src_world_water tests_field tests_recipe)

# knoll_sources(TARGET FILES...)
# Adds sources to a target: as units, or with KNOLL_UNITY_BUILD off one by one, which finds missing includes.
function(knoll_sources target)
  if(NOT KNOLL_UNITY_BUILD)
    target_sources(${target} PRIVATE ${ARGN})
    return()
  endif()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  # GCC takes a file that another includes for a header, in which a type of an unnamed namespace would be a mistake.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  set(folders "")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    cmake_path(GET file PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} folder)
    file(STRINGS ${file} is_kernel REGEX "^#include <hwy/foreach_target.h>" LIMIT_COUNT 1)
    if(is_kernel)
      string(APPEND folder _kernels)
    endif()
    list(APPEND folders ${folder})
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(APPEND includes_${folder} "#include \"${file}\"  // NOLINT(bugprone-suspicious-include)\n")
  endforeach()
  list(REMOVE_DUPLICATES folders)
  list(SORT folders)

  # A unit is named after its first folder.
  set(units "")
  set(open_unit "")
  foreach(folder IN LISTS folders)
    if(folder IN_LIST knoll_unit_starts)
      set(open_unit "")
    endif()
    if(folder MATCHES "_kernels$" OR (KNOLL_SEPARATE_FOLDERS AND folder MATCHES "^(${KNOLL_SEPARATE_FOLDERS})$"))
      list(APPEND units ${folder})
    elseif(NOT open_unit)
      list(APPEND units ${folder})
      set(open_unit ${folder})
    else()
      string(APPEND includes_${open_unit} "${includes_${folder}}")
    endif()
  endforeach()

  foreach(unit IN LISTS units)
    set(source ${PROJECT_BINARY_DIR}/units/${target}/${unit}.cpp)
    set(text "${includes_${unit}}")
    if(unit MATCHES "_kernels$")
      # Highway includes the named file once for each instruction set. Each kernel names itself, so the unit takes
      # the name back after them.
      set(name "#undef HWY_TARGET_INCLUDE\n#define HWY_TARGET_INCLUDE \"${target}/${unit}.cpp\"\n")
      set(text "${name}#include <hwy/foreach_target.h>\n${text}${name}")
      target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/units)
    endif()
    file(CONFIGURE OUTPUT ${source} CONTENT "${text}")
    target_sources(${target} PRIVATE ${source})
  endforeach()
endfunction()
