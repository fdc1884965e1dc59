// Makes a C++ class a RefCounted that GDScript can use.
#pragma once

#include <functional>

#include "value.hpp"

namespace knoll::godot {

using Arguments = std::span<const Value>;

/// What every such class derives from.
class Instance {
 public:
  Instance() = default;
  virtual ~Instance() = default;
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
};

/// A method with a fixed number of arguments. If it throws, Godot prints the message, and the caller gets null.
struct Method {
  template <class Class, class Result, class... Parameters>
  Method(const char* own_name, Result (*function)(Class&, const Parameters&...))
      : name(own_name), argument_count(sizeof...(Parameters)), run([function](Instance& self, Arguments arguments) {
          return [&]<std::size_t... I>(std::index_sequence<I...>) {
            if constexpr (std::is_void_v<Result>) {
              function(static_cast<Class&>(self), arguments[I]...);
              return Value();
            } else {
              return Value(function(static_cast<Class&>(self), arguments[I]...));
            }
          }(std::index_sequence_for<Parameters...>());
        }) {}

  const char* name;
  std::size_t argument_count;
  std::function<Value(Instance&, Arguments)> run;
};

struct Class {
  const char* name;
  Instance* (*create)();
  std::vector<Method> methods;
};

/// `own` must last until it is unregistered.
void register_class(GDExtensionClassLibraryPtr library, Class& own);
void unregister_class(GDExtensionClassLibraryPtr library, const Class& own);

/// The instance behind an object of one of these classes, or null for any other object.
Instance* instance_of(const Value& object);

}  // namespace knoll::godot
