#pragma once

#include <QToolBar>

#include "viewport/viewport.hpp"

class QActionGroup;
class QComboBox;
class QLabel;
class QSlider;

namespace knoll::editor {

class NumberRow;

/// A bar with the options of the selected brush. It also manages the palette of tools in the viewport's corner.
class BrushBar final : public QToolBar {
 public:
  BrushBar(Session& session, Viewport& viewport);

  void show_hint(const QString& hint);

 private:
  void select_tool(Tool tool);
  void refresh();

  Session& session_;
  Viewport& viewport_;
  QToolBar* palette_;
  QActionGroup* tools_;
  QLabel* hint_;
  NumberRow* size_;
  NumberRow* strength_;
  QLabel* target_label_;
  QComboBox* target_;
  QAction* size_part_;
  QAction* strength_part_;
  QAction* target_part_;
  QString camera_hint_;
  bool has_size_ = false;
};

/// Chooses the overlay that colours the ground. For a tile map it also has a slider through the stages.
class OverlayPicker final : public QWidget {
 public:
  OverlayPicker(Session& session, std::function<void(const OverlayChoice&)> on_change);

  /// Selects the overlay of a mask. An empty name turns the overlay off.
  void pick_mask(const std::string& name);

 private:
  void refresh();
  void announce();

  Session& session_;
  std::function<void(const OverlayChoice&)> on_change_;
  QComboBox* subject_;
  QSlider* stage_;
  Names masks_;
};

}  // namespace knoll::editor
