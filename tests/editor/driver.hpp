#pragma once

#include <gmock/gmock.h>

#include <QAbstractButton>
#include <QMenu>
#include <QTreeWidget>

#include "support/system.hpp"
#include "support/worlds.hpp"
#include "viewport/viewport.hpp"
#include "window.hpp"

namespace knoll::test {

/// The real window, with a home folder of its own, worked by mouse and key events.
class Editor : public testing::Test {
 protected:
  Editor();

  /// Saves a recipe as `world.toml`, opens that, and waits for it to settle.
  void open(const std::string& recipe);
  /// A preset's text, with a look that is quick to draw, and coarser ground where that is slow to make.
  static std::string plain(const std::string& preset);
  void restart();

  [[nodiscard]] editor::Session& session() const { return window->workbench()->session(); }
  [[nodiscard]] editor::Viewport& viewport() const { return window->workbench()->viewport(); }
  [[nodiscard]] std::string text() const { return session().recipe().text(); }
  [[nodiscard]] std::uint64_t hash() const { return must(session().version()->ground.hash()); }
  /// What `knoll hash` prints.
  [[nodiscard]] std::uint64_t hash_of_file(const std::string& file = "world.toml") const;
  /// The viewport's pixels, once it has settled.
  QImage settled() const;
  static void wait_for(const std::function<bool()>& is_so);

  /// The visible one of that name, or the first of the type within it.
  template <class Widget = QWidget>
  Widget* find(const QString& name) const {
    QWidget* named = visible(name);
    auto* own = qobject_cast<Widget*>(named);
    return own != nullptr ? own : named->findChild<Widget*>();
  }
  void click(const QString& name) const;
  void type(const QString& name, const QString& text) const;
  void press(const QKeySequence& keys) const;
  /// From one place to another, in shares of the widget's size.
  static void drag(QWidget* widget, QPointF from, QPointF to, Qt::MouseButton button = Qt::LeftButton);
  /// The row of the outline that has this text.
  void click_row(const QString& text, int column = 0) const;
  /// Works the next menu or dialog that opens.
  static void then_choose(const QStringList& entries);
  static void then_answer(const QString& button, const QString& typed = {});

  Folder folder;
  std::unique_ptr<editor::Window> window;

 private:
  [[nodiscard]] QWidget* visible(const QString& name) const;
};

/// The share of the pixels within a part, given in shares of the picture, that are plainly another colour.
double changed(const QImage& one, const QImage& other, const QRectF& part = {0, 0, 1, 1});

/// The lines of `after` that `before` does not have in the same place, if they have as many.
Names changed_lines(const std::string& before, const std::string& after);

}  // namespace knoll::test
