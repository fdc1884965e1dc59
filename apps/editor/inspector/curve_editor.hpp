#pragma once

#include <QWidget>
#include <functional>
#include <optional>

#include "base/values.hpp"

namespace knoll::editor {

/// Edits a curve by dragging its control points. A click adds a point, and a right click removes one.
class CurveEditor final : public QWidget {
 public:
  CurveEditor();

  void show_points(const CurvePoints& points);

  std::function<void(const CurvePoints&)> on_change = {};
  std::function<void(bool has_begun)> on_drag = {};

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  [[nodiscard]] QRectF plot() const { return QRectF(rect()).adjusted(34, 9, -9, -20); }
  [[nodiscard]] QPointF on_screen(const std::array<double, 2>& point) const;
  [[nodiscard]] std::array<double, 2> point_at(const QPointF& place) const;

  CurvePoints points_;
  Range inputs_;
  Range outputs_;
  std::optional<std::size_t> held_;
};

}  // namespace knoll::editor
