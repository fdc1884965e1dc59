#pragma once

// A widget for each type of parameter.

#include <QWidget>

#include "session/session.hpp"

class QHBoxLayout;

namespace knoll::editor {

/// Connects a widget to one parameter of a session's recipe.
struct Binding {
  Session* session;
  Path path;

  void set(const std::optional<std::string>& value) const { session->set(path, value); }
  void drag(bool has_begun) const { has_begun ? session->begin_gesture() : session->end_gesture(); }
};

struct ValueEditor {
  QWidget* widget;
  std::function<void(const Value&)> show;
  /// Shows the source text of a value that could not be read.
  std::function<void(const QString&)> show_invalid = {};
  bool is_wide = false;  ///< Whether it needs a line of its own.
};

/// Creates the widget that suits the parameter's type. The result keeps no reference to `param`.
ValueEditor editor_for(const Param& param, const Binding& binding);

/// The part of `editor_for` that handles integers, numbers, ranges, axes, inputs and levels.
ValueEditor number_editor(const Param& param, const Binding& binding);

/// Puts widgets in a row. All but the last stretch to fill the spare width.
QWidget* side_by_side(std::initializer_list<QWidget*> widgets);

std::string random_seed();

}  // namespace knoll::editor
