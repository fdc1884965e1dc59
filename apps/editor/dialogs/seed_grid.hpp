#pragma once

#include <QScrollArea>

#include "dialogs/thumbnailer.hpp"
#include "session/session.hpp"

namespace knoll::editor {

class Cards;

/// Thumbnails of the recipe with other seeds, for the user to pick from. It renders only while it is visible.
class SeedGrid final : public QScrollArea {
 public:
  explicit SeedGrid(Session& session);
  ~SeedGrid() override;

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  void refresh_cards(bool rolls_again);

  Session& session_;
  Cards* cards_;
  Names seeds_;
  std::string shown_recipe_;  ///< The recipe that the cards show, with the first of `seeds_` as its seed.
  QTimer debounce_;
  std::shared_ptr<Thumbnailer> thumbnailer_ = std::make_shared<Thumbnailer>();
};

}  // namespace knoll::editor
