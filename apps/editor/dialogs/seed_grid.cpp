#include "dialogs/seed_grid.hpp"

#include <QHBoxLayout>
#include <QToolButton>

#include "inspector/value_editor.hpp"
#include "session/background_stop.hpp"
#include "style/cards.hpp"
#include "style/text.hpp"
#include "style/theme.hpp"

namespace knoll::editor {

SeedGrid::SeedGrid(Session& session) : session_(session), cards_(new Cards({168, 104}, 0)) {
  setObjectName("seeds");
  setWidgetResizable(true);
  setMinimumHeight(cards_->gridSize().height() + 8);
  QToolButton* again = icon_button("dice", "Show other seeds", [this] { refresh_cards(true); });
  again->setIconSize({26, 26});
  again->setText("Others");
  again->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
  auto* page = new QWidget;
  auto* row = new QHBoxLayout(page);
  row->setContentsMargins(4, 2, 8, 2);
  row->addWidget(cards_, 1, Qt::AlignTop);
  row->addWidget(again);
  setWidget(page);
  cards_->on_open = [this](int card) { session_.set(Path{{"seed"}}, seeds_[static_cast<std::size_t>(card)]); };
  debounce_.setSingleShot(true);
  debounce_.setInterval(1500);
  connect(&debounce_, &QTimer::timeout, this, [this] { refresh_cards(false); });
  connect(&session, &Session::changed, &debounce_, qOverload<>(&QTimer::start));
}

SeedGrid::~SeedGrid() {
  thumbnailer_->cancel();
  stop_in_background(thumbnailer_);
}

void SeedGrid::refresh_cards(bool rolls_again) {
  if (!isVisible()) return;
  if (rolls_again || seeds_.empty()) {
    const int columns = std::max((cards_->width() - 2) / cards_->gridSize().width(), 1);
    seeds_.resize(static_cast<std::size_t>(std::max(columns * std::max(height() / cards_->gridSize().height(), 1), 4)));
    std::ranges::generate(seeds_, random_seed);
  }
  Recipe recipe = session_.recipe();
  if (!recipe.set(Path{{"seed"}}, seeds_[0]) || std::exchange(shown_recipe_, recipe.text()) == recipe.text()) return;
  thumbnailer_->cancel();
  cards_->clear();
  for (const std::string& seed : seeds_) {
    QListWidgetItem* card = cards_->add("Seed " + qt(seed), {});
    (void)recipe.set(Path{{"seed"}}, seed);
    thumbnailer_->enqueue(recipe, session_.folder(), cards_->iconSize() * devicePixelRatioF(),
                          [card](const QImage& picture) { Cards::set_picture(*card, picture); });
  }
}

void SeedGrid::showEvent(QShowEvent* /*event*/) {
  QTimer::singleShot(50, this, [this] { refresh_cards(false); });
}

void SeedGrid::hideEvent(QHideEvent* /*event*/) {
  thumbnailer_->cancel();
  shown_recipe_.clear();
}

}  // namespace knoll::editor
