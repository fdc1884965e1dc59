#pragma once

#include <QElapsedTimer>
#include <QSet>
#include <QWidget>

#include "session/session.hpp"
#include "tools/brushes.hpp"
#include "view/live/preview.hpp"

namespace knoll::editor {

/// Shows a session's world, and turns the mouse and keys into camera moves and strokes.
class Viewport final : public QWidget {
 public:
  explicit Viewport(Session& session);
  ~Viewport() override;

  void set_mode(CameraRig::Mode mode);
  /// Returns to the initial overview, in orbit mode.
  void frame_all();
  void set_overlay(OverlayChoice overlay);
  void set_wireframe(bool is_on);

  BrushState brush;
  /// Called when the viewport itself changes `brush`.
  std::function<void()> on_brush = {};
  std::function<void(const Picture&)> on_picture = {};

  /// Null until there is a picture.
  [[nodiscard]] const QImage& image() const { return image_; }
  /// Why drawing failed, or empty if it did not.
  [[nodiscard]] const Diagnostics& failure() const { return failure_; }
  [[nodiscard]] const Camera& camera() const { return picture_.camera; }
  /// The point that the camera orbits or scrolls over. When flying or walking, this is the eye.
  [[nodiscard]] DVec3 focus() const { return rig_ ? rig_->focus() : DVec3(0); }
  /// Whether the picture shows the current recipe, with no overlay and no soloed item.
  [[nodiscard]] bool shows_the_world() const {
    return picture_.revision == session_.revision() && !picture_.legend && !session_.soloed();
  }
  /// Whether compiling and drawing have ended: the picture is final, or there is nothing that can be drawn.
  [[nodiscard]] bool is_settled() const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void keyReleaseEvent(QKeyEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  enum class Drag : std::uint8_t { none, turn, pan, stroke };

  void show_version(const Version& version);
  void show_picture(Result<Picture> picture, const QImage& image);
  void request_frame();
  void tick();
  /// Picks the ground under the pointer, moves the brush's ring there, and extends any stroke in progress.
  void update_pointer();
  void end_stroke(bool keeps);
  [[nodiscard]] QPointF on_screen(const DVec3& point) const;
  void paint_ring(QPainter& painter) const;
  void paint_legend(QPainter& painter, const Legend& legend) const;

  Session& session_;
  std::optional<CameraRig> rig_;
  Camera overview_;
  ViewRequest request_;
  Picture picture_;
  QImage image_;
  Diagnostics failure_;

  Drag drag_ = Drag::none;
  std::optional<QPointF> pointer_;
  bool has_pointer_moved_ = false;
  QSet<int> keys_;
  QTimer ticker_;
  QElapsedTimer clock_;
  Scratch scratch_;
  std::vector<DVec3> ring_;
  /// The world as it was when the stroke began. Picking uses it, so that a brush does not climb onto its own changes.
  std::optional<World> stroked_;
  std::vector<Pick> path_;
  std::string new_forest_;

  std::shared_ptr<Preview> preview_;
};

}  // namespace knoll::editor
