#pragma once

#include <QFrame>
#include <QToolBar>
#include <QToolButton>
#include <map>

#include "viewport/viewport.hpp"

class QComboBox;
class QLabel;
class QSlider;

namespace knoll::editor {

class NumberRow;

/// The buttons of the tools, in the viewport's corner. Their keys work while the viewport has the focus.
class ToolPalette final : public QFrame {
 public:
  explicit ToolPalette(Viewport& viewport);

 private:
  void refresh();

  Viewport& viewport_;
  std::vector<QToolButton*> buttons_;  ///< In the order of `tools()`.
  std::vector<Tool> shown_;
};

/// A bar with the options of the tool in hand, or with what can be done to the selection.
class OptionsBar final : public QToolBar {
 public:
  explicit OptionsBar(Viewport& viewport);

  void show_hint(const QString& hint);

 private:
  void add_selection_actions();
  void take_up_tool();
  /// Makes the paint brush paint the zone or the material that is selected in the outline.
  void follow_outline();
  void refresh();
  void refresh_targets(const World& world);
  [[nodiscard]] QString hint_for(const World& world) const;

  Session& session_;
  Viewport& viewport_;
  ToolState& options_;
  QLabel* hint_;
  NumberRow* size_;
  NumberRow* width_;
  NumberRow* strength_;
  QLabel* target_label_;
  QComboBox* target_;
  QAction* size_part_;
  QAction* width_part_;
  QAction* strength_part_;
  QAction* target_part_;
  QAction* hint_part_ = nullptr;
  QAction* duplicate_ = nullptr;
  QAction* remove_ = nullptr;
  QString camera_hint_;
  Tool tool_ = Tool::select;  ///< The tool that the options were last set up for.
  Path followed_;
  std::vector<BrushTarget> targets_;
  std::map<std::string_view, BrushTarget> last_targets_;  ///< By the label of a tool's list.
  std::map<Tool, double> last_widths_;
  bool has_size_ = false;
};

/// A menu that chooses and fits the viewport's sketch. It remembers the sketch of each saved world.
class SketchButton final : public QToolButton {
 public:
  explicit SketchButton(Viewport& viewport);

 private:
  void fill_menu();
  void browse();
  void lay(bool over_whole_map);
  void remember();
  [[nodiscard]] QString settings_key() const;

  Viewport& viewport_;
  Sketch& sketch_;
  QString key_;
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
