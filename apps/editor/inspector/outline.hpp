#pragma once

#include <QWidget>
#include <map>

#include "session/session.hpp"

class QMenu;
class QTreeWidget;
class QTreeWidgetItem;

namespace knoll::editor {

/// The recipe's tables and lists as a tree, to add to, remove from, reorder, rename, mute and solo.
class Outline final : public QWidget {
 public:
  /// `on_select` is told of each new selection.
  Outline(Session& session, std::function<void(const Path&)> on_select);

  void select(const Path& path);

  /// To solo a field or zone is to look at it. With an empty name, to stop.
  std::function<void(const std::string& name)> on_mask = {};
  void show_mask(const std::string& name);

 private:
  void make_actions();
  void refresh();
  void fill(QTreeWidgetItem& item, const Path& path);
  void decorate(QTreeWidgetItem& item, const Path& path);
  void follow_selection();
  void fill_add_menu(QMenu& menu);
  void add(const Path& list, std::size_t position, std::size_t variant);
  void toggle(const Path& path, int column);
  void move(int by);
  void rename(const Path& path, const QString& name);
  /// For the changes after which a position means another item.
  bool restructure(const std::string& label, const History::Change& change);

  Session& session_;
  std::function<void(const Path&)> on_select_;
  QTreeWidget* tree_;
  Path selected_;
  std::string mask_;
  std::map<std::string_view, QAction*> actions_;
};

}  // namespace knoll::editor
