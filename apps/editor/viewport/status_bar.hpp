#pragma once

#include <QStatusBar>

#include "viewport/viewport.hpp"

class QLabel;
class QProgressBar;

namespace knoll::editor {

/// What is being worked on, and what the picture costs.
class StatusBar final : public QStatusBar {
 public:
  StatusBar(Session& session, Viewport& viewport);

 private:
  void refresh();

  Session& session_;
  Viewport& viewport_;
  QLabel* state_;
  QProgressBar* progress_;
  QLabel* figures_;
};

}  // namespace knoll::editor
