#pragma once

#include <QToolBar>

#include "viewport/viewport.hpp"

class QActionGroup;
class QComboBox;
class QLabel;
class QSlider;

namespace knoll::editor {

class NumberRow;

/// The brushes that a world allows, over the viewport's corner, and a bar with the options of the one in hand.
class BrushBar final : public QToolBar {
 public:
  BrushBar(Session& session, Viewport& viewport);

  void show_hint(const QString& hint);

 private:
  void take(Tool tool);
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

/// The choice of what the ground's colours show, with a slider through a tile map's stages.
class OverlayPicker final : public QWidget {
 public:
  OverlayPicker(Session& session, std::function<void(const OverlayChoice&)> on_change);

  /// With an empty name, the world itself.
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
