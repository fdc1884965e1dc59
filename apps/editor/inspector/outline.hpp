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
  /// `on_select` is called whenever the selection changes.
  Outline(Session& session, std::function<void(const Path&)> on_select);

  void select(const Path& path);

  /// Called when the user solos a field or zone, which shows it as an overlay. An empty name turns the overlay off.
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
  /// Applies an edit that shifts the indices in a list. It first ends any solo, whose path could then name another
  /// item.
  bool restructure(const std::string& label, const History::Change& change);

  Session& session_;
  std::function<void(const Path&)> on_select_;
  QTreeWidget* tree_;
  Path selected_;
  std::string mask_;
  std::map<std::string_view, QAction*> actions_;
};

}  // namespace knoll::editor
