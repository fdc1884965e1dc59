#pragma once

#include <QMainWindow>

#include "workbench.hpp"

class QStackedWidget;

namespace knoll::editor {

class StartPage;

/// The main window. It shows the start page or one open world, and handles opening, saving and exporting.
class Window final : public QMainWindow {
 public:
  Window();
  ~Window() override;

  /// Both first ask about any unsaved changes to the open world, and do nothing if the user cancels.
  Status open_file(const QString& file);
  Status open_preset(const QString& name);

  /// Null on the start page.
  [[nodiscard]] Workbench* workbench() const { return workbench_; }

 protected:
  void closeEvent(QCloseEvent* event) override;

 private:
  void make_menus();
  void begin(std::unique_ptr<Session> session);
  void recover(const Unsaved& work);
  /// Returns whether the world was closed, or none was open.
  bool close_world();
  bool save(bool asks_where);
  void browse();
  void export_world();
  void resolve_disk_change();
  void report(const Status& status);
  void refresh();

  QStackedWidget* pages_;
  StartPage* start_;
  Workbench* workbench_ = nullptr;
  Workbench::Menus menus_{};
  QList<QAction*> world_actions_;  ///< The actions that are enabled only while a world is open.
};

}  // namespace knoll::editor
