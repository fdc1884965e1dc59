#pragma once

#include <QWidget>

#include "inspector/value_editor.hpp"

class QGridLayout;
class QLabel;
class QScrollArea;

namespace knoll::editor {

struct Node;

/// The parameters of one table of the recipe, made from their declarations.
class Inspector final : public QWidget {
 public:
  explicit Inspector(Session& session);

  void inspect(const Path& path);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Row {
    std::string key;
    ValueEditor editor;
    QLabel* label;
    QWidget* reset;
    QLabel* fault;
  };

  void rebuild(const Node& node);
  void add_row(QGridLayout& grid, const Param& param);
  void refresh();

  Session& session_;
  Path path_;
  std::string layout_;  ///< What the rows were made for.
  std::vector<Row> rows_;
  QLabel* heading_;
  QLabel* summary_;
  QLabel* fault_;
  QScrollArea* scroller_;
  QLabel* help_;
};

/// Shows the faults that `is_wanted` picks in a label, or hides it if there are none. Returns whether any is an error.
bool show_faults(QLabel& label, const Diagnostics& faults, const std::function<bool(const Path&)>& is_wanted);

}  // namespace knoll::editor
