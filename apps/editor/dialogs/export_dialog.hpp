#pragma once

#include <QDialog>
#include <map>

#include "bake/bake.hpp"
#include "base/background_thread.hpp"
#include "session/session.hpp"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QProgressBar;

namespace knoll::editor {

/// Bakes a session's recipe, just as the command line does, on a thread of its own.
class ExportDialog final : public QDialog {
 public:
  /// The session must have a compiled world. `focus` is the ground point in the middle of the view.
  ExportDialog(Session& session, const DVec3& focus, QWidget* parent);

  /// During a bake this cancels the bake and leaves the dialog open.
  void reject() override;

 private:
  void add_choices(QFormLayout& form);
  [[nodiscard]] BakeOptions options() const;
  void start();
  void finish(const Result<BakeResult>& baked, bool was_cancelled);
  void show_message(const QString& text, const char* fault = "");

  Session& session_;
  DVec3 focus_;
  QWidget* choices_;
  QLineEdit* folder_;
  QComboBox* target_;
  QComboBox* area_;
  QComboBox* resolution_;
  QComboBox* simplify_;
  std::map<std::string, QCheckBox*> extras_;
  QCheckBox* force_;
  QProgressBar* progress_;
  QLabel* message_;
  QPushButton* show_;
  QPushButton* close_;
  QPushButton* export_;
  bool is_baking_ = false;
  BackgroundThread thread_;
};

}  // namespace knoll::editor
