#pragma once

#include <QScrollArea>

#include "dialogs/thumbnailer.hpp"
#include "session/session.hpp"

namespace knoll::editor {

class Cards;

/// Pictures of the recipe with other seeds, to pick one from. It works only while it is shown.
class SeedGrid final : public QScrollArea {
 public:
  explicit SeedGrid(Session& session);
  ~SeedGrid() override;

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  void deal(bool rolls_again);

  Session& session_;
  Cards* cards_;
  Names seeds_;
  std::string pictured_;  ///< The recipe's text with the first of those seeds.
  QTimer rest_;
  std::shared_ptr<Thumbnailer> thumbnailer_ = std::make_shared<Thumbnailer>();
};

}  // namespace knoll::editor
