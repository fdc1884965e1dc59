// The viewport's mouse and keys.

#include <QMouseEvent>

#include "style/text.hpp"
#include "viewport/viewport.hpp"

namespace knoll::editor {

void Viewport::tick() {
  if (!rig_) return;
  const double seconds = ticker_.isActive() ? std::min(static_cast<double>(clock_.nsecsElapsed()) * 1e-9, 0.1) : 0.016;
  clock_.restart();
  const auto held = [&](int key, int other) { return keys_.contains(key) || keys_.contains(other) ? 1.0 : 0.0; };
  const DVec3 way(held(Qt::Key_D, Qt::Key_Right) - held(Qt::Key_A, Qt::Key_Left),
                  held(Qt::Key_E, Qt::Key_Space) - held(Qt::Key_Q, Qt::Key_C),
                  held(Qt::Key_W, Qt::Key_Up) - held(Qt::Key_S, Qt::Key_Down));
  const bool has_moved = rig_->advance({way, keys_.contains(Qt::Key_Shift)}, seconds);
  if (has_moved || length(request_.velocity) > 0) request_frame();
  if (std::exchange(has_pointer_moved_, false) || has_moved) update_pointer();
  if (!has_moved && keys_.isEmpty()) return ticker_.stop();
  if (!ticker_.isActive()) ticker_.start();
}

void Viewport::update_pointer() {
  const bool had_ring = !std::exchange(ring_, {}).empty();
  if (had_ring) update();
  const bool is_steering = drag_ == Drag::turn || drag_ == Drag::pan;
  if (brush.tool == Tool::navigate || !pointer_ || image_.isNull() || is_steering) return;
  const World& world = stroked_ ? *stroked_ : session_.version()->ground;
  if (!can_use(brush.tool, world)) return;
  const DVec2 place(2 * pointer_->x() / width() - 1, 1 - 2 * pointer_->y() / height());
  const std::optional<Pick> ground = pick(world, picture_.camera, place, scratch_);
  if (!ground) return;
  ring_ = ring_around(world, *ground, brush.radius, scratch_);
  update();
  const double stride = brush.radius * (world.abilities().has_voxels ? 0.7 : 0.35);
  if (drag_ != Drag::stroke || (!path_.empty() && length(ground->position - path_.back().position) < stride)) return;
  path_.push_back(*ground);
  const auto change = [&](Recipe& recipe) {
    // Each dig or fill step is a separate stroke in the recipe, so keep the earlier ones and append only the latest.
    if ((brush.tool != Tool::dig && brush.tool != Tool::fill) || path_.size() <= 2)
      return add_stroke(recipe, world, brush, path_);
    recipe = session_.recipe();
    return add_stroke(recipe, world, brush, std::span(path_).last(2));
  };
  session_.edit(title_of(info_of(brush.tool).name).toStdString(), change, reach_of(world, brush, path_));
}

void Viewport::end_stroke(bool keeps) {
  keeps ? session_.end_gesture() : session_.cancel_gesture();
  drag_ = Drag::none;
  stroked_.reset();
  if (keeps && brush.tool == Tool::paint && brush.target.empty() && !path_.empty()) {
    brush.target = new_forest_;
    if (on_brush) on_brush();
  }
  path_.clear();
}

void Viewport::mousePressEvent(QMouseEvent* event) {
  if (!rig_ || drag_ != Drag::none) return;
  pointer_ = event->position();
  const bool is_left = event->button() == Qt::LeftButton;
  const bool has_brush = brush.tool != Tool::navigate;
  const bool pans = event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::ShiftModifier) ||
                    (!is_left && !has_brush && rig_->mode() == CameraRig::Mode::orbit);
  drag_ = pans ? Drag::pan : Drag::turn;
  if (!is_left || !has_brush || event->modifiers().testAnyFlags(Qt::ShiftModifier | Qt::AltModifier))
    return update_pointer();
  drag_ = Drag::stroke;
  stroked_ = session_.version()->ground;
  new_forest_ = new_forest_name(session_.recipe());
  session_.begin_gesture();
  update_pointer();
}

void Viewport::mouseMoveEvent(QMouseEvent* event) {
  const QPointF moved = (event->position() - pointer_.value_or(event->position())) / height();
  pointer_ = event->position();
  if (drag_ == Drag::turn || drag_ == Drag::pan) {
    drag_ == Drag::turn ? rig_->turn({moved.x(), moved.y()}) : rig_->pan({moved.x(), moved.y()});
    return request_frame();
  }
  // Picking is slow, so it runs once a frame in `tick`, however often the mouse reports.
  has_pointer_moved_ = true;
  if (!ticker_.isActive()) ticker_.start();
  if (!clock_.isValid()) clock_.start();
}

void Viewport::mouseReleaseEvent(QMouseEvent* event) {
  if (event->buttons() != Qt::NoButton) return;
  if (drag_ == Drag::stroke) {
    pointer_ = event->position();
    update_pointer();
    end_stroke(true);
  }
  drag_ = Drag::none;
}

void Viewport::wheelEvent(QWheelEvent* event) {
  const double notches = event->angleDelta().y() / 120.0;
  if (!rig_ || drag_ == Drag::stroke) return;
  if (event->modifiers().testFlag(Qt::ControlModifier) && brush.tool != Tool::navigate) {
    const Range radii = radii_for(brush.tool, session_.version()->ground);
    brush.radius = std::clamp(brush.radius * std::pow(1.15, notches), radii.low, radii.high);
    if (on_brush) on_brush();
    return update_pointer();
  }
  rig_->zoom(notches);
  request_frame();
  tick();
}

void Viewport::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape && drag_ == Drag::stroke) return end_stroke(false);
  if (event->isAutoRepeat() || event->modifiers().testFlag(Qt::ControlModifier)) return;
  keys_.insert(event->key());
  if (!ticker_.isActive()) tick();
}

void Viewport::keyReleaseEvent(QKeyEvent* event) {
  if (!event->isAutoRepeat()) keys_.remove(event->key());
}

void Viewport::focusOutEvent(QFocusEvent* /*event*/) {
  keys_.clear();
  if (drag_ == Drag::stroke) end_stroke(true);
  drag_ = Drag::none;
}

void Viewport::leaveEvent(QEvent* /*event*/) {
  pointer_.reset();
  update_pointer();
}

}  // namespace knoll::editor
