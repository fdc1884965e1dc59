#pragma once

#include <QMainWindow>

#include "workbench.hpp"

class QStackedWidget;

namespace knoll::editor {

class StartPage;

/// The start page or one open world, and all that has to do with files.
class Window final : public QMainWindow {
 public:
  Window();
  ~Window() override;

  /// Each first asks about the unsaved changes of the world that is open, and does nothing if the user cancels.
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
  bool leave();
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
  QList<QAction*> world_actions_;  ///< Those that need an open world.
};

}  // namespace knoll::editor
