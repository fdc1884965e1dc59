#pragma once

#include <QWidget>
#include <functional>
#include <optional>

#include "base/values.hpp"

class QLabel;
class QLineEdit;
class QSlider;

namespace knoll::editor {

/// A slider, and a box to type a number in.
class NumberRow final : public QWidget {
 public:
  /// `prefix` names one of several, such as an axis.
  NumberRow(const QString& prefix, bool is_whole);

  /// The slider covers `range`. If that is wide, it has finer steps among the small numbers.
  void set_range(Range range, const QString& unit);
  [[nodiscard]] const Range& range() const { return range_; }
  /// What shows in place of no number.
  void set_placeholder(const QString& text);
  /// It takes no room for a unit that it lacks.
  void tighten();
  void show_number(std::optional<double> number);
  /// For something that is no number.
  void show_text(const QString& text);
  [[nodiscard]] QString text() const;

  /// With whatever was typed, which need not be a number.
  std::function<void(const QString& text)> on_change = {};
  std::function<void(bool has_begun)> on_drag = {};

 private:
  [[nodiscard]] bool is_logarithmic() const { return !is_whole_ && range_.low > 0 && range_.high >= 40 * range_.low; }
  [[nodiscard]] bool is_cubic() const { return !is_whole_ && range_.low == 0 && range_.high > 360; }
  [[nodiscard]] double number_at(int position) const;

  bool is_whole_;
  Range range_{0, 1};
  QSlider* slider_;
  QLineEdit* box_;
  QLabel* unit_;
};

}  // namespace knoll::editor
