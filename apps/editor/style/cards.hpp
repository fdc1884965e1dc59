#pragma once

#include <QListWidget>

namespace knoll::editor {

/// A grid of captioned pictures. It does not scroll, but grows as tall as its rows need.
class Cards final : public QListWidget {
 public:
  /// `picture` is the size of each card's image, and `lines` is the number of text lines in its note.
  Cards(QSize picture, int lines);

  QListWidgetItem* add(const QString& title, const QString& note, const QImage& picture = {});
  static void set_picture(QListWidgetItem& card, const QImage& picture);

  std::function<void(int row)> on_open = {};
  /// If this is set, each card gets a menu button. The button and a right click both call it.
  std::function<void(int row, const QPoint& global)> on_menu = {};

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void fit();
};

}  // namespace knoll::editor
