#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>

#include "inspector/number_row.hpp"
#include "recipe/literal.hpp"
#include "style/text.hpp"
#include "style/theme.hpp"
#include "viewport/tool_bars.hpp"

namespace knoll::editor {
namespace {

QWidget* labelled(QLabel* label, QWidget* widget, int width) {
  auto* pair = new QWidget;
  auto* row = new QHBoxLayout(pair);
  row->setContentsMargins({});
  row->setSpacing(2);
  row->addWidget(label);
  row->addWidget(widget, 1);
  widget->setObjectName("brush " + label->text().toLower());
  widget->setMinimumWidth(width / 2);
  widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  pair->setMaximumWidth(width + 100);
  pair->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  return pair;
}

bool draws_line(Tool tool) { return tool == Tool::road || tool == Tool::river; }

Range widths_for(const World& world) { return world.scale().to_game(Range{1, 60}); }

}  // namespace

OptionsBar::OptionsBar(Viewport& viewport)
    : session_(viewport.session()),
      viewport_(viewport),
      options_(viewport.options),
      hint_(new QLabel),
      size_(new NumberRow({}, false)),
      width_(new NumberRow({}, false)),
      strength_(new NumberRow({}, true)),
      target_label_(new QLabel("Target")),
      target_(new QComboBox),
      size_part_(addWidget(labelled(new QLabel("Size"), size_, 190))),
      width_part_(addWidget(labelled(new QLabel("Width"), width_, 150))),
      strength_part_(addWidget(labelled(new QLabel("Strength"), strength_, 150))),
      target_part_(addWidget(labelled(target_label_, target_, 130))) {
  setObjectName("options");
  add_selection_actions();
  hint_->setObjectName("hint");
  hint_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  hint_->setMinimumWidth(1);
  hint_part_ = addWidget(hint_);
  target_->setMaxVisibleItems(30);
  strength_->set_range({1, 100}, "%");
  const auto keep_in = [this](NumberRow* row, double& value, double unit) {
    row->on_change = [this, row, &value, unit](const QString& text) {
      if (text.toDouble() > 0) value = std::clamp(text.toDouble(), row->range().low, row->range().high) / unit;
      refresh();
    };
  };
  keep_in(size_, options_.radius, 1);
  keep_in(width_, options_.width, 1);
  keep_in(strength_, options_.strength, 100);
  connect(target_, &QComboBox::activated, this, [this](int index) {
    options_.target = targets_.at(static_cast<std::size_t>(index));
    refresh();
  });
  connect(&session_, &Session::changed, this, &OptionsBar::refresh);
  connect(&session_, &Session::world_changed, this, &OptionsBar::refresh);
  connect(&viewport, &Viewport::tool_changed, this, &OptionsBar::take_up_tool);
  connect(&viewport, &Viewport::options_changed, this, &OptionsBar::refresh);
  connect(&viewport, &Viewport::selection_changed, this, &OptionsBar::follow_outline);
  refresh();
}

void OptionsBar::add_selection_actions() {
  setIconSize({16, 16});
  setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  const auto add = [&](std::string_view symbol, const QString& text, const QKeySequence& keys, void (Handles::*run)()) {
    QAction* action = addAction(icon(symbol), text, this, [this, run] { (viewport_.handles().*run)(); });
    action->setObjectName(text.toLower() + " selection");
    action->setToolTip(keys.toString(QKeySequence::NativeText));
    action->setShortcut(keys);
    action->setShortcutContext(Qt::WidgetShortcut);
    viewport_.addAction(action);
    return action;
  };
  duplicate_ = add("twin", "Duplicate", Qt::CTRL | Qt::Key_D, &Handles::duplicate);
  remove_ = add("remove", "Delete", QKeySequence::Delete, &Handles::remove);
}

void OptionsBar::show_hint(const QString& hint) {
  camera_hint_ = hint;
  refresh();
}

void OptionsBar::take_up_tool() {
  const Tool before = std::exchange(tool_, options_.tool);
  if (session_.version() == nullptr) return;
  const World& world = session_.version()->ground;
  last_targets_[info_of(before).target] = options_.target;
  const auto last = last_targets_.find(info_of(tool_).target);
  options_.target =
      last != last_targets_.end()
          ? last->second
          : usual_target(tool_, targets_of(tool_, session_.included().settings(), session_.settings().zones, world));
  last_widths_[before] = options_.width;
  options_.width =
      last_widths_.try_emplace(tool_, world.scale().to_game(tool_ == Tool::river ? 12.0 : 5.0)).first->second;
  if (is_brush(tool_)) {
    // Start with a radius that is easy to see from the camera's current distance.
    const double usual = 0.11 * length(viewport_.camera().eye - viewport_.focus()) * viewport_.camera().half_height;
    const bool is_unfit =
        !is_brush(before) && usual > 0 && (options_.radius > 12 * usual || options_.radius < usual / 30);
    if (!std::exchange(has_size_, true) || is_unfit)
      options_.radius = QString::number(std::max(usual, 1.5 * world.domain().spacing(0)), 'g', 2).toDouble();
  }
  followed_ = {};
  follow_outline();
}

void OptionsBar::follow_outline() {
  const Path& path = viewport_.handles().path();
  if (std::exchange(followed_, path) != path && path.steps.size() >= 2 && tool_ == Tool::paint) {
    const std::vector<MaterialSettings>& materials = session_.settings().materials;
    const std::size_t position = parse_position(path.steps[1]).value_or(materials.size());
    if (path.steps[0] == "zones") options_.target = {path.steps[1], BrushTarget::Sort::zone};
    if (path.steps[0] == "materials" && position < materials.size()) options_.target = {materials[position].name};
  }
  refresh();
}

void OptionsBar::refresh_targets(const World& world) {
  // In the middle of a stroke the recipe already has the new material that the brush is still adding.
  if (session_.history().is_in_gesture()) return;
  const std::vector<BrushTarget> targets =
      targets_of(tool_, session_.included().settings(), session_.settings().zones, world);
  if (std::ranges::count(targets, options_.target) == 0) options_.target = usual_target(tool_, targets);
  target_label_->setText(qt(info_of(tool_).target));
  if (std::exchange(targets_, targets) != targets) {
    target_->clear();
    for (const BrushTarget& target : targets) target_->addItem(qt(label_of(tool_, target)));
  }
  target_->setCurrentIndex(static_cast<int>(std::ranges::find(targets, options_.target) - targets.begin()));
}

QString OptionsBar::hint_for(const World& world) const {
  if (draws_line(tool_)) return "Click each point, and the last one again to finish.";
  if (tool_ == Tool::place)
    return options_.placeable.is_lake ? "Click to fill a hollow, or drag to dig a lake of that size."
                                      : "Click to place it, or drag to turn it as well.";
  const double cell = world.domain().spacing(0);
  if (is_brush(tool_) && tool_ != Tool::erase && tool_ != Tool::mark && options_.radius < cell)
    return QString("It may miss: the ground's spacing is %1 m.").arg(cell, 0, 'g', 3);
  // In a narrow bar the sliders need the room.
  if (is_brush(tool_)) return width() > 900 ? "Right-drag turns the camera." : "";
  const std::optional<Feature>& feature = viewport_.handles().feature();
  if (!feature) return camera_hint_;
  if (feature->sort == Feature::Sort::scattered) return "Delete removes only this one.";
  if (viewport_.handles().is_locked()) return "It comes from an included file.";
  return feature->is_line() ? "Drag a point or the line. A small dot adds a point." : "Drag it, or one of its handles.";
}

void OptionsBar::refresh() {
  const std::optional<Feature>& feature = viewport_.handles().feature();
  const bool has_selection =
      feature && !viewport_.handles().is_locked() && (tool_ == Tool::select || tool_ == Tool::place);
  duplicate_->setVisible(has_selection && feature->sort != Feature::Sort::scattered);
  remove_->setVisible(has_selection);
  remove_->setText(viewport_.handles().has_point() ? "Delete point" : "Delete");
  const bool is_whole = tool_ == Tool::mark || tool_ == Tool::ramp ||
                        (tool_ == Tool::erase && options_.target.sort != BrushTarget::Sort::zone);
  size_part_->setVisible(is_brush(tool_));
  width_part_->setVisible(draws_line(tool_));
  strength_part_->setVisible(is_brush(tool_) && !is_whole);
  target_part_->setVisible(!info_of(tool_).target.empty());
  if (session_.version() == nullptr) return hint_->setText(camera_hint_);
  const World& world = session_.version()->ground;
  hint_->setText(hint_for(world));
  hint_->setToolTip(hint_->text());
  hint_part_->setVisible(!hint_->text().isEmpty());
  width_->set_range(widths_for(world), "m");
  width_->show_number(options_.width);
  if (!is_brush(tool_)) return;
  const Range radii = radii_for(tool_, world);
  options_.radius = std::clamp(options_.radius, radii.low, radii.high);
  size_->set_range(radii, "m");
  size_->show_number(QString::number(options_.radius, 'g', 3).toDouble());
  strength_->show_number(std::round(100 * options_.strength));
  refresh_targets(world);
}

}  // namespace knoll::editor
