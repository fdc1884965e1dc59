#pragma once

#include <QListWidget>

namespace knoll::editor {

/// Pictures with captions, in rows. It is as tall as they need.
class Cards final : public QListWidget {
 public:
  /// `picture` is the size of each, and `lines` those of its note.
  Cards(QSize picture, int lines);

  QListWidgetItem* add(const QString& title, const QString& note, const QImage& picture = {});
  static void set_picture(QListWidgetItem& card, const QImage& picture);

  std::function<void(int row)> on_open = {};
  /// If there is one, each card has a button that calls it, as a right click does.
  std::function<void(int row, const QPoint& global)> on_menu = {};

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void fit();
};

}  // namespace knoll::editor
