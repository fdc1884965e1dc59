// KnollGenerator: a compiled world. The add-on's scripts use it, and give users a typed interface.
#pragma once

#include <optional>

#include "classes.hpp"
#include "space.hpp"

namespace knoll::godot {

struct Generator : Instance {
  /// These throw until `open` has succeeded.
  [[nodiscard]] World& world() { return opened.value(); }
  /// It is made when it is first needed, so a server never makes textures.
  [[nodiscard]] const Look& look();

  std::optional<World> opened;
  std::optional<Look> made_look;
  Space space;
};

Class generator_class();

/// Its methods, by topic.
std::vector<Method> appearance_methods();
std::vector<Method> query_methods();
std::vector<Method> edit_methods();

/// The diagnostics of this thread's last call, each as a dictionary.
Value last_diagnostics();

}  // namespace knoll::godot
