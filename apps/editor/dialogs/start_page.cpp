#include "dialogs/start_page.hpp"

#include <QDateTime>
#include <QDir>
#include <QInputDialog>
#include <QLabel>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QVBoxLayout>

#include "style/cards.hpp"
#include "style/text.hpp"
#include "style/theme.hpp"
#include "world/settings/presets.hpp"

namespace knoll::editor {

StartPage::Shelf StartPage::add_shelf(QVBoxLayout& column, const QString& heading, int lines) {
  const Shelf shelf{new QLabel(heading), new Cards({256, 144}, lines)};
  shelf.heading->setProperty("role", "heading");
  shelf.heading->setContentsMargins(6, 14, 0, 0);
  shelf.cards->setAccessibleName(heading);
  column.addWidget(shelf.heading);
  column.addWidget(shelf.cards);
  return shelf;
}

StartPage::StartPage() {
  setObjectName("start");
  setWidgetResizable(true);
  auto* page = new QWidget;
  page->setObjectName("page");
  auto* column = new QVBoxLayout(page);
  column->setContentsMargins(36, 22, 24, 24);
  column->setSpacing(4);
  auto* logo = new QLabel;
  logo->setPixmap(icon("knoll", ink::accent).pixmap(QSize(40, 40), devicePixelRatioF()));
  auto* title = new QLabel("Knoll");
  title->setProperty("role", "title");
  auto* browse = new QPushButton(icon("open"), " Open a recipe…");
  connect(browse, &QPushButton::clicked, this, [this] { on_browse(); });
  auto* top = new QHBoxLayout;
  top->setContentsMargins(4, 0, 12, 0);
  top->setSpacing(10);
  top->addWidget(logo);
  top->addWidget(title, 1);
  top->addWidget(browse);
  column->addLayout(top);

  recovered_ = add_shelf(*column, "Recovered work", 1);
  recovered_.cards->on_open = [this](int row) { on_recover(Unsaved(unsaved_[static_cast<std::size_t>(row)])); };
  recovered_.cards->on_menu = [this](int row, const QPoint& where) {
    offer_for_unsaved(Unsaved(unsaved_[static_cast<std::size_t>(row)]), where);
  };
  saved_ = add_shelf(*column, "Your worlds", 1);
  saved_.cards->on_open = [this](int row) { on_open(QString(files_[row])); };
  saved_.cards->on_menu = [this](int row, const QPoint& where) { offer_for_saved(QString(files_[row]), where); };
  Cards* cards = add_shelf(*column, "Start from a preset", 3).cards;
  for (const EmbeddedFile& preset : presets())
    cards->add(title_of(preset.name), qt(summary_of(preset)),
               QImage(QString(":/thumbnails/%1.jpg").arg(qt(preset.name))));
  cards->on_open = [this](int row) { on_new(qt(presets()[static_cast<std::size_t>(row)].name)); };
  column->addStretch();
  setWidget(page);
}

void StartPage::add_world(Cards& cards, const QString& name, const QString& note, const Result<Recipe>& recipe,
                          const QString& file) {
  const QImage kept = recipe ? cached_thumbnail(recipe->text()) : QImage();
  QListWidgetItem* card = cards.add(name, note, kept);
  card->setToolTip(QDir::toNativeSeparators(file));
  if (!recipe || !kept.isNull()) return;
  thumbnailer_.enqueue(*recipe, QFileInfo(file).path(), {480, 270},
                       [card, text = recipe->text()](const QImage& picture) {
                         if (!picture.isNull()) cache_thumbnail(text, picture);
                         Cards::set_picture(*card, picture);
                       });
}

void StartPage::refresh() {
  thumbnailer_.cancel();
  recovered_.cards->clear();
  saved_.cards->clear();
  unsaved_ = Autosave::abandoned();
  files_ = saved_worlds();
  const auto when = [](const QString& file) { return QFileInfo(file).lastModified().toString("d MMM yyyy, HH:mm"); };
  for (const Unsaved& work : unsaved_)
    add_world(*recovered_.cards, work.name, "Not saved; " + when(work.copy), Recipe::parse(work.text, {}), work.file);
  for (const QString& file : files_)
    add_world(*saved_.cards, QFileInfo(file).completeBaseName(), when(file), read_recipe(file), file);
  for (const Shelf& shelf : {recovered_, saved_}) {
    shelf.heading->setVisible(shelf.cards->count() > 0);
    shelf.cards->setVisible(shelf.cards->count() > 0);
  }
}

void StartPage::offer_for_saved(const QString& file, const QPoint& where) {
  const auto finish = [this](const auto& result) {
    if (!result) QMessageBox::warning(this, "Knoll", diagnostic_text(result.error()));
    refresh();
  };
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  menu->addAction("Open", this, [=, this] { on_open(file); });
  menu->addAction("Duplicate", this, [=] { finish(duplicate_world(file)); });
  menu->addAction("Rename…", this, [=, this] {
    bool is_given = false;
    const QString name = QInputDialog::getText(this, "Rename", "New name:", QLineEdit::Normal,
                                               QFileInfo(file).completeBaseName(), &is_given);
    if (is_given) finish(rename_world(file, name));
  });
  menu->addSeparator();
  menu->addAction("Move to the trash", this, [=] { finish(trash_world(file)); });
  menu->popup(where);
}

void StartPage::offer_for_unsaved(const Unsaved& work, const QPoint& where) {
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  menu->addAction("Open", this, [=, this] { on_recover(work); });
  menu->addAction("Discard…", this, [=, this] {
    const auto answer =
        QMessageBox::question(this, "Knoll", QString("Discard the unsaved changes to “%1” for good?").arg(work.name),
                              QMessageBox::Discard | QMessageBox::Cancel);
    if (answer == QMessageBox::Discard) QFile::remove(work.copy);
    refresh();
  });
  menu->popup(where);
}

void StartPage::showEvent(QShowEvent* /*event*/) { refresh(); }

void StartPage::hideEvent(QHideEvent* /*event*/) { thumbnailer_.cancel(); }

}  // namespace knoll::editor
