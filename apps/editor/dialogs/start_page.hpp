#pragma once

#include <QScrollArea>

#include "dialogs/thumbnailer.hpp"
#include "session/library.hpp"

class QLabel;
class QVBoxLayout;

namespace knoll::editor {

class Cards;

/// The first page of the editor. It offers work recovered after a crash, saved worlds and the presets.
class StartPage final : public QScrollArea {
 public:
  StartPage();

  std::function<void(const QString& file)> on_open = {};
  std::function<void(const QString& preset)> on_new = {};
  std::function<void(const Unsaved&)> on_recover = {};
  std::function<void()> on_browse = {};

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  struct Shelf {
    QLabel* heading = nullptr;
    Cards* cards = nullptr;
  };

  static Shelf add_shelf(QVBoxLayout& column, const QString& heading, int lines);
  void refresh();
  void add_world(Cards& cards, const QString& name, const QString& note, const Result<Recipe>& recipe,
                 const QString& file);
  void offer_for_saved(const QString& file, const QPoint& where);
  void offer_for_unsaved(const Unsaved& work, const QPoint& where);

  Shelf recovered_;
  Shelf saved_;
  std::vector<Unsaved> unsaved_;
  QStringList files_;
  Thumbnailer thumbnailer_;
};

}  // namespace knoll::editor
