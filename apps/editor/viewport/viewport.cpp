#include "viewport/viewport.hpp"

#include <QCoreApplication>
#include <QPainter>
#include <QPointer>

#include "session/background_stop.hpp"
#include "style/text.hpp"
#include "style/theme.hpp"
#include "viewport/gl_context.hpp"

namespace knoll::editor {

Viewport::Viewport(Session& session) : session_(session) {
  preview_ = std::make_shared<Preview>(gl_for_thread(), [self = QPointer(this)](Result<Picture> picture) {
    const QImage image = picture ? image_of(std::exchange(picture->image, {})) : QImage();
    QMetaObject::invokeMethod(qApp, [=] {
      if (self) self->show_picture(picture, image);
    });
  });
  setObjectName("viewport");
  setAccessibleName("Viewport");
  setMinimumSize(320, 240);
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setAttribute(Qt::WA_OpaquePaintEvent);
  ticker_.setInterval(16);
  connect(&ticker_, &QTimer::timeout, this, &Viewport::tick);
  connect(&session, &Session::world_changed, this, &Viewport::show_version);
  connect(&session, &Session::faults_changed, this, qOverload<>(&QWidget::update));
}

Viewport::~Viewport() { stop_in_background(preview_); }

void Viewport::show_version(const Version& version) {
  if (version.overview) {
    overview_ = version.overview->camera;
    const CameraRig::Mode mode = rig_ ? rig_->mode() : CameraRig::Mode::orbit;
    rig_.emplace(version.ground, overview_).set_mode(mode);
  }
  rig_->set_world(version.ground);
  preview_->show(version);
  if (version.overview || rig_->camera(1).eye != request_.camera.eye) request_frame();
  if (rig_->mode() != CameraRig::Mode::orbit) tick();
}

void Viewport::show_picture(Result<Picture> picture, const QImage& image) {
  failure_ = picture ? Diagnostics() : picture.error();
  if (picture) {
    picture_ = std::move(*picture);
    image_ = image;
    if (on_picture) on_picture(picture_);
  }
  update();
}

bool Viewport::is_settled() const {
  const Version* version = session_.version();
  if (!session_.is_compiled()) return false;
  return version == nullptr || !failure_.empty() ||
         (picture_.is_finished && picture_.revision == version->revision && picture_.request == request_.number);
}

void Viewport::request_frame() {
  if (!rig_) return;
  const QSize pixels =
      (QSizeF(size()) * devicePixelRatioF()).toSize().boundedTo({Renderer::largest_side, Renderer::largest_side});
  request_.camera = rig_->camera(static_cast<double>(width()) / height());
  request_.velocity = rig_->velocity();
  request_.width = pixels.width();
  request_.rows = pixels.height();
  ++request_.number;
  preview_->look(request_);
}

void Viewport::set_mode(CameraRig::Mode mode) {
  if (!rig_) return;
  rig_->set_mode(mode);
  setFocus();
  request_frame();
  tick();
}

void Viewport::frame_all() {
  if (rig_) rig_.emplace(session_.version()->ground, overview_);
  request_frame();
}

void Viewport::set_overlay(OverlayChoice overlay) {
  if (request_.overlay == overlay) return;
  request_.overlay = std::move(overlay);
  request_frame();
}

void Viewport::set_wireframe(bool is_on) {
  request_.is_wireframe = is_on;
  request_frame();
}

void Viewport::resizeEvent(QResizeEvent* /*event*/) { request_frame(); }

QPointF Viewport::on_screen(const DVec3& point) const {
  const Camera& camera = picture_.camera;
  const DVec3 offset = point - camera.eye;
  const double scale = height() / (2 * camera.half_height * std::max(dot(offset, camera.forward), 1e-3));
  return QRectF(rect()).center() + QPointF(dot(offset, camera.right()), -dot(offset, camera.up)) * scale;
}

void Viewport::paint_ring(QPainter& painter) const {
  QPolygonF ring;
  for (const DVec3& point : ring_) {
    if (dot(point - picture_.camera.eye, picture_.camera.forward) <= 0) return;
    ring << on_screen(point);
  }
  const bool takes = brush.tool == Tool::erase || brush.tool == Tool::lower || brush.tool == Tool::dig;
  QColor color = takes ? QColor(0xFF, 0xB0, 0x70) : QColor(Qt::white);
  painter.setPen(QPen(QColor(0, 0, 0, 110), 4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.drawPolygon(ring);
  painter.setPen(QPen(color, 1.6));
  color.setAlphaF(static_cast<float>(0.05 + 0.2 * brush.strength));
  painter.setBrush(color);
  painter.drawPolygon(ring);
}

void Viewport::paint_legend(QPainter& painter, const Legend& legend) const {
  const QRectF box(width() - 272, height() - 80, 260, 68);
  painter.setPen(Qt::NoPen);
  painter.setBrush(QColor(27, 29, 33, 225));
  painter.drawRoundedRect(box, 8, 8);
  const QRectF inside = box.adjusted(12, 7, -12, -7);
  QLinearGradient ramp(inside.topLeft(), inside.topRight());
  for (std::size_t i = 0; i < legend.ramp.size(); ++i) {
    const Color& color = legend.ramp[i];
    ramp.setColorAt(static_cast<double>(i) / 4,
                    QColor::fromRgbF(static_cast<float>(color.red), static_cast<float>(color.green),
                                     static_cast<float>(color.blue)));
  }
  painter.setBrush(ramp);
  painter.drawRoundedRect(QRectF(inside.left(), inside.top() + 22, inside.width(), 10), 3, 3);
  painter.setPen(ink::text);
  painter.drawText(inside, Qt::AlignTop, title_of(legend.title));
  painter.setPen(ink::dim);
  const std::array sides{Qt::AlignLeft, Qt::AlignHCenter, Qt::AlignRight};
  for (std::size_t i = 0; i < sides.size(); ++i)
    painter.drawText(inside, static_cast<int>(sides[i] | Qt::AlignBottom), qt(legend.labels[i]));
}

void Viewport::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  if (image_.isNull() || !failure_.empty()) {
    const bool is_faulty = session_.is_compiled() && session_.version() == nullptr;
    const QString waiting = is_faulty ? "The world will show once its faults are mended." : "Making the world…";
    painter.fillRect(rect(), ink::well);
    painter.setPen(ink::dim);
    painter.drawText(rect().adjusted(80, 0, -80, 0), Qt::AlignCenter | Qt::TextWordWrap,
                     failure_.empty() ? waiting : diagnostic_text(failure_));
    return;
  }
  painter.drawImage(rect(), image_);
  if (!ring_.empty()) paint_ring(painter);
  if (picture_.legend) paint_legend(painter, *picture_.legend);
}

}  // namespace knoll::editor
