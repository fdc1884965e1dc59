#include "inspector/outline.hpp"

#include <QHeaderView>
#include <QMenu>
#include <QToolBar>
#include <QToolButton>
#include <QTreeWidget>
#include <QVBoxLayout>

#include "base/assert.hpp"
#include "session/structure.hpp"
#include "style/text.hpp"
#include "style/theme.hpp"
#include "world/query/editing.hpp"

namespace knoll::editor {
namespace {

enum Column : std::uint8_t { name_column, solo_column, mute_column, columns };

Path path_of(const QTreeWidgetItem& item) {
  Path path;
  for (const QString& step : item.data(0, Qt::UserRole).toStringList()) path.steps.push_back(step.toStdString());
  return path;
}

Names steps_from(Settings& settings, const Path& path, const Node& node) {
  constexpr std::size_t most = 300;
  Names steps;
  if (node.param && node.param->type == ParamType::named) return node.param->names();
  for (std::size_t i = 0; node.is_list() && i < std::min(node.param->items.size(), most); ++i)
    steps.push_back(std::to_string(i));
  for (const Param& row : node.rows) {
    if (!row.get && (!path.steps.empty() || takes_key(settings, row.key))) steps.emplace_back(row.key);
  }
  return steps;
}

bool can_rename(const Node& node) {
  return node.is_named || (node.position && find_param(node.rows, "name") != nullptr);
}

}  // namespace

Outline::Outline(Session& session, std::function<void(const Path&)> on_select)
    : session_(session), on_select_(std::move(on_select)), tree_(new QTreeWidget) {
  setObjectName("outline");
  setMinimumSize(215, 200);
  tree_->setColumnCount(columns);
  tree_->setHeaderHidden(true);
  tree_->setIndentation(14);
  tree_->setUniformRowHeights(true);
  tree_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  tree_->setContextMenuPolicy(Qt::ActionsContextMenu);
  tree_->header()->setStretchLastSection(false);
  tree_->header()->setMinimumSectionSize(20);
  tree_->header()->setSectionResizeMode(name_column, QHeaderView::Stretch);
  for (const int column : {solo_column, mute_column}) tree_->setColumnWidth(column, 25);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(tree_);
  make_actions();

  connect(tree_, &QTreeWidget::currentItemChanged, this, &Outline::follow_selection);
  connect(tree_, &QTreeWidget::itemClicked, this,
          [this](QTreeWidgetItem* item, int which) { toggle(path_of(*item), which); });
  connect(tree_, &QTreeWidget::itemDoubleClicked, this, [this](QTreeWidgetItem* item, int which) {
    which == name_column ? actions_["rename"]->trigger() : toggle(path_of(*item), which);
  });
  connect(tree_, &QTreeWidget::itemChanged, this,
          [this](QTreeWidgetItem* item) { rename(path_of(*item), item->text(name_column).trimmed()); });
  connect(&session, &Session::changed, this, &Outline::refresh);
  // A refresh would wipe out a name that is being typed.
  connect(&session, &Session::faults_changed, this, [this] {
    if (!tree_->isPersistentEditorOpen(tree_->currentItem(), name_column)) refresh();
  });
  connect(tree_->itemDelegate(), &QAbstractItemDelegate::closeEditor, this, &Outline::refresh, Qt::QueuedConnection);
  refresh();
  select({});
}

void Outline::make_actions() {
  auto* bar = new QToolBar;
  bar->setIconSize({16, 16});
  layout()->addWidget(bar);
  QToolButton* adder = icon_button("add", "Add", {});
  auto* menu = new QMenu(adder);
  menu->setToolTipsVisible(true);
  adder->setMenu(menu);
  adder->setPopupMode(QToolButton::InstantPopup);
  adder->setText("Add");
  adder->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  connect(menu, &QMenu::aboutToShow, this, [=, this] { fill_add_menu(*menu); });
  bar->addWidget(adder);

  const auto action = [&](std::string_view name, const QString& text, const QKeySequence& keys, const auto& run) {
    QAction* made = actions_[name] = bar->addAction(icon(name), text, this, run);
    made->setObjectName(qt(name));
    made->setShortcut(keys);
    made->setShortcutContext(Qt::WidgetShortcut);
    tree_->addAction(made);
  };
  action("earlier", "Move up", Qt::ALT | Qt::Key_Up, [this] { move(-1); });
  action("later", "Move down", Qt::ALT | Qt::Key_Down, [this] { move(1); });
  action("rename", "Rename", Qt::Key_F2, [this] { tree_->editItem(tree_->currentItem(), name_column); });
  action("remove", "Remove", QKeySequence::Delete, [this] {
    restructure("Remove " + node_at(session_.settings(), selected_)->label(),
                [path = selected_](Recipe& recipe) { return recipe.remove(path); });
  });
}

void Outline::decorate(QTreeWidgetItem& item, const Path& path) {
  Settings& settings = session_.settings();
  const Node node = *node_at(settings, path);
  QStringList steps;
  for (const std::string& step : path.steps) steps << qt(step);
  item.setData(0, Qt::UserRole, steps);
  item.setText(name_column, node.position || node.is_named ? qt(node.label()) : title_of(node.label()));
  item.setFlags(item.flags().setFlag(Qt::ItemIsEditable, can_rename(node)));
  QFont font = tree_->font();
  font.setWeight(path.steps.size() <= 1 ? QFont::DemiBold : QFont::Normal);
  item.setFont(name_column, font);

  const std::optional<bool> muted = is_muted(settings, path);
  const bool is_solo = node.is_named ? mask_ == path.steps.back() : session_.soloed() == path;
  const bool is_unused = !path.steps.empty() && !session_.recipe().has(path);
  item.setForeground(name_column, muted == true ? ink::faint : (is_unused ? ink::dim : ink::text));
  item.setIcon(mute_column, muted ? icon(*muted ? "muted" : "seen", *muted ? ink::warning : ink::dim) : QIcon());
  item.setIcon(solo_column, muted ? icon("solo", is_solo ? ink::warning : ink::faint) : QIcon());
  item.setToolTip(mute_column, muted ? "Mute: leave it out of the world" : "");
  item.setToolTip(solo_column, muted ? "Solo: look at it alone" : "");

  Diagnostics faults;
  std::ranges::copy_if(session_.faults(), std::back_inserter(faults), [&](const Diagnostic& fault) {
    return path.steps.empty() ? node_around(settings, fault.path) == path : fault.path.starts_with(path);
  });
  item.setIcon(name_column,
               faults.empty() ? QIcon() : icon("fault", has_errors(faults) ? QColor(0xFF, 0x7B, 0x72) : ink::warning));
}

/// Updates the children of `item` in place, so that the selection and the expanded branches survive a refresh.
void Outline::fill(QTreeWidgetItem& item, const Path& path) {
  Settings& settings = session_.settings();
  std::vector<Path> paths;
  if (path.steps.empty()) paths.emplace_back();
  for (const std::string& step : steps_from(settings, path, *node_at(settings, path))) paths.push_back(path / step);
  const auto count = static_cast<int>(paths.size());
  while (item.childCount() > count) delete item.child(item.childCount() - 1);
  for (int i = 0; i < count; ++i) {
    const Path& own = paths[static_cast<std::size_t>(i)];
    const bool is_new = i == item.childCount();
    QTreeWidgetItem& child = is_new ? *new QTreeWidgetItem(&item) : *item.child(i);
    decorate(child, own);
    if (!own.steps.empty()) fill(child, own);
    if (is_new) child.setExpanded(own.steps.size() == 1);
  }
}

void Outline::refresh() {
  {
    const QSignalBlocker quiet(tree_);
    fill(*tree_->invisibleRootItem(), {});
  }
  if (tree_->currentItem() != nullptr) follow_selection();
}

void Outline::select(const Path& path) {
  for (QTreeWidgetItemIterator item(tree_); *item != nullptr; ++item) {
    if (path_of(**item) == path) tree_->setCurrentItem(*item);
  }
}

void Outline::show_mask(const std::string& name) {
  mask_ = name;
  refresh();
}

void Outline::follow_selection() {
  if (tree_->currentItem() == nullptr) return;
  const Path path = path_of(*tree_->currentItem());
  const Node node = *node_at(session_.settings(), path);
  actions_["earlier"]->setEnabled(node.position && *node.position > 0);
  actions_["later"]->setEnabled(node.position && *node.position + 1 < node.param->items.size());
  actions_["rename"]->setEnabled(can_rename(node));
  actions_["remove"]->setEnabled(!path.steps.empty() && session_.recipe().has(path));
  if (std::exchange(selected_, path) != path) on_select_(path);
}

void Outline::fill_add_menu(QMenu& menu) {
  Settings& settings = session_.settings();
  menu.clear();
  const auto offer = [&](const Path& list, std::optional<std::size_t> position) {
    const Param param = *node_at(settings, list)->param;
    if (param.type == ParamType::named) {
      menu.addAction(title_of(param.key).chopped(1), this, [=, this] { add(list, 0, 0); });
      return;
    }
    const std::size_t place = position.value_or(param.items.size());
    const QString noun = title_of(param.items.noun());
    QMenu* types = param.items.variants.empty() ? nullptr : menu.addMenu(QString("%1 in %2").arg(noun, qt(param.key)));
    if (types == nullptr) menu.addAction(noun, this, [=, this] { add(list, place, 0); });
    for (std::size_t i = 0; i < param.items.variants.size(); ++i) {
      if (!takes_layer(settings, param.items.variants[i].name)) continue;
      types->setToolTipsVisible(true);
      types->addAction(title_of(param.items.variants[i].name), this, [=, this] { add(list, place, i); })
          ->setToolTip(rich(param.items.variants[i].summary));
    }
  };
  // Items that can be inserted at the selection come first in the menu.
  const Node node = *node_at(settings, selected_);
  const Path own = node.position ? selected_.parent() : selected_;
  if (node.position || node.is_list()) offer(own, node.position ? std::optional(*node.position + 1) : std::nullopt);
  for (const Path& table : {selected_, Path()}) {
    menu.addSeparator();
    const Params rows = node_at(settings, table)->rows;
    for (const Param& row : rows) {
      const bool is_list = row.type == ParamType::list || row.type == ParamType::named;
      const bool is_offered = table / row.key == own && row.type == ParamType::list;
      if (is_list && !is_offered && (!table.steps.empty() || takes_key(settings, row.key))) offer(table / row.key, {});
    }
    if (table.steps.empty()) break;
  }
}

bool Outline::restructure(const std::string& label, const History::Change& change) {
  session_.set_solo({});
  return session_.edit(label, change);
}

void Outline::add(const Path& list, std::size_t position, std::size_t variant) {
  KNOLL_ASSERT(!list.steps.empty());
  const Version* version = session_.version();
  const double relief =
      version != nullptr ? version->style.scale().to_recipe(version->style.height_range().width()) : 400;
  Path added;
  const bool is_done = restructure("Add to " + list.steps.back(), [&](Recipe& recipe) {
    return add_item(recipe, list, position, variant, relief).map([&](const Path& path) { added = path; });
  });
  if (is_done) select(added);
}

void Outline::toggle(const Path& path, int column) {
  const std::optional<bool> muted = is_muted(session_.settings(), path);
  if (!muted || column == name_column) return;
  const Node node = *node_at(session_.settings(), path);
  if (column == mute_column) {
    session_.edit((*muted ? "Unmute " : "Mute ") + node.label(),
                  [&](Recipe& recipe) { return set_muted(recipe, path, !*muted); });
  } else if (node.is_named) {
    on_mask(mask_ == path.steps.back() ? "" : path.steps.back());
  } else {
    session_.set_solo(session_.soloed() == path ? std::nullopt : std::optional(path));
  }
}

void Outline::move(int by) {
  const Node node = *node_at(session_.settings(), selected_);
  const Path list = selected_.parent();
  KNOLL_ASSERT(node.position.has_value());
  const std::size_t to = by < 0 ? *node.position - 1 : *node.position + 1;
  if (restructure("Move " + node.label(), [&](Recipe& recipe) { return recipe.move(list, *node.position, to); }))
    select(list / to);
}

void Outline::rename(const Path& path, const QString& name) {
  const bool is_named = node_at(session_.settings(), path)->is_named;
  const bool is_done = !name.isEmpty() &&
                       session_.edit("Rename", [&](Recipe& recipe) { return recipe.rename(path, name.toStdString()); });
  refresh();
  if (is_done && is_named) select(path.parent() / name.toStdString());
}

}  // namespace knoll::editor
