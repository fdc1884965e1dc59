# The add-on's native library. KNOLL_GODOT_INTERFACE is the folder with gdextension_interface.h, which Godot writes.
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
add_library(knoll_godot MODULE)
knoll_sources(knoll_godot ${sources})
target_include_directories(knoll_godot SYSTEM PRIVATE ${KNOLL_GODOT_INTERFACE})
target_link_libraries(knoll_godot PRIVATE knoll_capi)
set_target_properties(knoll_godot PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden EXCLUDE_FROM_ALL ON)
if(MINGW)
  target_link_options(knoll_godot PRIVATE -static)
elseif(NOT APPLE)
  # Another add-on's copy of Knoll or of the C++ library must not be mixed up with this one's.
  target_link_options(knoll_godot PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined -static-libstdc++ -static-libgcc)
endif()
