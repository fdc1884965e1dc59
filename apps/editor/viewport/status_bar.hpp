#pragma once

#include <QStatusBar>

#include "viewport/viewport.hpp"

class QLabel;
class QProgressBar;

namespace knoll::editor {

/// Shows the progress of compiling, and the frame time, triangle count and chunk memory of the viewport.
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
