#pragma once

// A widget for each type of parameter.

#include <QWidget>

#include "session/session.hpp"

class QHBoxLayout;

namespace knoll::editor {

/// One parameter of a session's recipe.
struct Binding {
  Session* session;
  Path path;

  void set(const std::optional<std::string>& value) const { session->set(path, value); }
  void drag(bool has_begun) const { has_begun ? session->begin_gesture() : session->end_gesture(); }
};

struct ValueEditor {
  QWidget* widget;
  std::function<void(const Value&)> show;
  /// For a value that could not be read, as it is written.
  std::function<void(const QString&)> show_wrong = {};
  bool is_wide = false;  ///< Whether it needs a line of its own.
};

/// It keeps no reference to the parameter.
ValueEditor editor_for(const Param& param, const Binding& binding);

/// Of those: for integers, numbers, ranges, axes, inputs and levels.
ValueEditor number_editor(const Param& param, const Binding& binding);

/// Widgets side by side, of which the first takes the room that is left.
QWidget* side_by_side(std::initializer_list<QWidget*> widgets);

std::string random_seed();

}  // namespace knoll::editor
