#include "inspector/curve_editor.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "base/assert.hpp"
#include "base/limits.hpp"
#include "field/layers/curve.hpp"
#include "style/theme.hpp"

namespace knoll::editor {
namespace {

double step_in(const Range& range) { return std::pow(10.0, std::floor(std::log10(range.width() / 100))); }

/// Rounds to a power of ten near a hundredth of the range. Adding 0.0 turns -0 into 0, and the trip through text
/// removes binary rounding noise.
double rounded_for(double value, const Range& range) {
  return QString::number(std::round(value / step_in(range)) * step_in(range) + 0.0, 'g', 12).toDouble();
}

}  // namespace

CurveEditor::CurveEditor() {
  setFixedHeight(160);
  setCursor(Qt::CrossCursor);
  setToolTip("Drag a point. Click to add one; right-click to remove one.");
}

void CurveEditor::show_points(const CurvePoints& points) {
  if (held_ || points.empty()) return;
  points_ = points;
  inputs_ = {points.front()[0], points.back()[0]};
  const auto [low, high] = std::ranges::minmax(points, {}, [](const auto& point) { return point[1]; });
  outputs_ = {std::min(low[1], 0.0), std::max(high[1], 1.0)};
  update();
}

QPointF CurveEditor::on_screen(const std::array<double, 2>& point) const {
  return plot().bottomLeft() + QPointF((point[0] - inputs_.low) / inputs_.width() * plot().width(),
                                       (outputs_.low - point[1]) / outputs_.width() * plot().height());
}

std::array<double, 2> CurveEditor::point_at(const QPointF& place) const {
  const QPointF offset = place - plot().bottomLeft();
  // Dragging past an edge widens the range, a little at a time.
  return {rounded_for(inputs_.at(std::clamp(offset.x() / plot().width(), -0.5, 1.5)), inputs_),
          rounded_for(outputs_.at(std::clamp(-offset.y() / plot().height(), -0.5, 1.5)), outputs_)};
}

void CurveEditor::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(ink::well);
  painter.drawRoundedRect(rect(), 5, 5);
  if (points_.empty()) return;
  const QRectF box = plot();
  painter.setPen(QColor(0x2C, 0x30, 0x36));
  for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    painter.drawLine(on_screen({inputs_.at(share), outputs_.low}), on_screen({inputs_.at(share), outputs_.high}));
    painter.drawLine(on_screen({inputs_.low, outputs_.at(share)}), on_screen({inputs_.high, outputs_.at(share)}));
  }
  const auto label = [&](const QRectF& where, Qt::Alignment side, double number) {
    painter.drawText(where, static_cast<int>(side), QString::number(number, 'g', 4));
  };
  painter.setPen(ink::dim);
  label({0, 2, box.left() - 6, box.bottom() + 4}, Qt::AlignRight | Qt::AlignTop, outputs_.high);
  label({0, 2, box.left() - 6, box.bottom() + 4}, Qt::AlignRight | Qt::AlignBottom, outputs_.low);
  label(box.adjusted(-3, 0, 3, 19), Qt::AlignLeft | Qt::AlignBottom, inputs_.low);
  label(box.adjusted(-3, 0, 3, 19), Qt::AlignRight | Qt::AlignBottom, inputs_.high);
  if (held_) {
    painter.drawText(box.adjusted(0, 0, 0, 19), Qt::AlignHCenter | Qt::AlignBottom,
                     QString("%1 → %2").arg(points_[*held_][0]).arg(points_[*held_][1]));
  }
  std::vector<float> inputs(101);
  for (std::size_t i = 0; i < inputs.size(); ++i)
    inputs[i] = static_cast<float>(inputs_.at(0.01 * static_cast<double>(i)));
  const std::vector<float> outputs = outputs_at(points_, inputs);
  QPolygonF line;
  for (std::size_t i = 0; i < inputs.size(); ++i) line << on_screen({inputs[i], outputs[i]});
  painter.setPen(QPen(ink::accent, 1.8));
  painter.drawPolyline(line);
  painter.setPen(QPen(ink::well, 1.5));
  painter.setBrush(ink::text);
  for (const auto& point : points_) painter.drawEllipse(on_screen(point), 4.5, 4.5);
}

void CurveEditor::mousePressEvent(QMouseEvent* event) {
  if (held_ || points_.empty()) return;
  const auto distance = [&](const auto& point) { return QLineF(on_screen(point), event->position()).length(); };
  auto nearest = std::ranges::min_element(points_, {}, distance);
  const bool is_on_point = distance(*nearest) < 10;
  if (event->button() == Qt::RightButton && is_on_point && points_.size() > 2) {
    points_.erase(nearest);
    on_change(CurvePoints(points_));
  }
  if (event->button() != Qt::LeftButton) return;
  if (!is_on_point) {
    const std::array point = point_at(event->position());
    nearest = std::ranges::lower_bound(points_, point[0], {}, [](const auto& own) { return own[0]; });
    if (points_.size() == limits::curve_points || (nearest != points_.end() && (*nearest)[0] == point[0])) return;
    nearest = points_.insert(nearest, point);
  }
  held_ = nearest - points_.begin();
  on_drag(true);
  if (!is_on_point) on_change(points_);
  update();
}

void CurveEditor::mouseMoveEvent(QMouseEvent* event) {
  if (!held_) return;
  const std::array point = point_at(event->position());
  KNOLL_ASSERT(*held_ < points_.size());
  const bool is_in_order = (*held_ == 0 || point[0] > points_[*held_ - 1][0]) &&
                           (*held_ + 1 == points_.size() || point[0] < points_[*held_ + 1][0]);
  points_[*held_] = {is_in_order ? point[0] : points_[*held_][0], point[1]};
  on_change(points_);
  update();
}

void CurveEditor::mouseReleaseEvent(QMouseEvent* /*event*/) {
  if (!std::exchange(held_, std::nullopt)) return;
  on_drag(false);
  show_points(CurvePoints(points_));
}

}  // namespace knoll::editor
