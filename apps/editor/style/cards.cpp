#include "style/cards.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <QStyledItemDelegate>

#include "style/theme.hpp"

namespace knoll::editor {
namespace {

constexpr int margin = 6;
constexpr int note_role = Qt::UserRole;
constexpr int picture_role = Qt::UserRole + 1;

QRect menu_button_in(const QRect& cell, const QSize& picture) {
  return {cell.right() - margin - 28, cell.top() + margin + picture.height() + 3, 24, 24};
}

class CardPainter final : public QStyledItemDelegate {
 public:
  explicit CardPainter(Cards* cards) : QStyledItemDelegate(cards), cards_(cards) {}

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
    return cards_->gridSize();
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const QRect card = option.rect.adjusted(margin, margin, -margin, -margin);
    const QRect frame(card.topLeft(), cards_->iconSize());
    const bool is_lit = option.state.testAnyFlags(QStyle::State_MouseOver | QStyle::State_HasFocus);
    QPainterPath outline;
    outline.addRoundedRect(card, 7, 7);
    painter->save();
    painter->setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    painter->fillPath(outline, is_lit ? QColor(0x34, 0x39, 0x41) : QColor(0x2A, 0x2D, 0x33));
    painter->setClipPath(outline);
    painter->fillRect(frame, ink::well);
    if (const auto picture = index.data(picture_role).value<QImage>(); picture.isNull()) {
      icon("knoll", ink::faint).paint(painter, QRect(frame.center() - QPoint(14, 14), QSize(28, 28)));
    } else {
      QRect part({}, frame.size().scaled(picture.size(), Qt::KeepAspectRatio));
      part.moveCenter(picture.rect().center());
      painter->drawImage(frame, picture.copy(part).scaled(frame.size() * cards_->devicePixelRatioF(),
                                                          Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
    }
    painter->setClipping(false);
    if (is_lit) painter->strokePath(outline, QPen(ink::accent, 1.5));

    const QRect words = card.adjusted(10, frame.height() + 6, -8, -5);
    painter->setPen(ink::dim);
    painter->drawText(words.adjusted(0, option.fontMetrics.height() + 3, 0, 0), Qt::TextWordWrap,
                      index.data(note_role).toString());
    QFont bold = option.font;
    bold.setWeight(QFont::DemiBold);
    painter->setFont(bold);
    painter->setPen(ink::text);
    painter->drawText(words, 0,
                      QFontMetrics(bold).elidedText(index.data().toString(), Qt::ElideRight, words.width() - 24));
    if (cards_->on_menu) icon("more").paint(painter, menu_button_in(option.rect, frame.size()).adjusted(3, 3, -3, -3));
    painter->restore();
  }

 private:
  Cards* cards_;
};

}  // namespace

Cards::Cards(QSize picture, int lines) {
  setObjectName("cards");
  setViewMode(IconMode);
  setMovement(Static);
  setResizeMode(Adjust);
  setSelectionMode(NoSelection);
  setMouseTracking(true);
  setCursor(Qt::PointingHandCursor);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  ensurePolished();
  setIconSize(picture);
  setGridSize(picture + QSize(2 * margin, 2 * margin + 13 + (1 + lines) * fontMetrics().height() + 2 * lines));
  setItemDelegate(new CardPainter(this));
}

QListWidgetItem* Cards::add(const QString& title, const QString& note, const QImage& picture) {
  auto* card = new QListWidgetItem(title, this);
  card->setData(note_role, note);
  set_picture(*card, picture);
  fit();
  return card;
}

void Cards::set_picture(QListWidgetItem& card, const QImage& picture) { card.setData(picture_role, picture); }

void Cards::fit() {
  const int columns = std::max((width() - 2) / gridSize().width(), 1);
  setFixedHeight((count() + columns - 1) / columns * gridSize().height() + 2);
}

void Cards::resizeEvent(QResizeEvent* event) {
  QListWidget::resizeEvent(event);
  fit();
}

void Cards::mouseReleaseEvent(QMouseEvent* event) {
  QListWidget::mouseReleaseEvent(event);
  const QModelIndex index = indexAt(event->pos());
  if (!index.isValid()) return;
  const bool is_left = event->button() == Qt::LeftButton;
  if (on_menu && (!is_left || menu_button_in(visualRect(index), iconSize()).contains(event->pos())))
    return on_menu(index.row(), event->globalPosition().toPoint());
  if (is_left) on_open(index.row());
}

void Cards::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Return && currentRow() >= 0) return on_open(currentRow());
  QListWidget::keyPressEvent(event);
}

}  // namespace knoll::editor
