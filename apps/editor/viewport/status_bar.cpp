#include "viewport/status_bar.hpp"

#include <QLabel>
#include <QProgressBar>

namespace knoll::editor {

StatusBar::StatusBar(Session& session, Viewport& viewport)
    : session_(session), viewport_(viewport), state_(new QLabel), progress_(new QProgressBar), figures_(new QLabel) {
  setSizeGripEnabled(false);
  figures_->setObjectName("figures");
  progress_->setFixedWidth(140);
  progress_->setTextVisible(false);
  addWidget(state_);
  addWidget(progress_);
  addPermanentWidget(figures_);
  progress_->hide();
  connect(&session, &Session::changed, this, &StatusBar::refresh);
  connect(&session, &Session::faults_changed, this, [this] {
    progress_->hide();
    refresh();
  });
  connect(&session, &Session::progressed, this, [this](const QString& stage, double share) {
    state_->setText(stage + "…");
    progress_->setValue(static_cast<int>(100 * share));
    progress_->show();
  });
  viewport.on_picture = [this](const Picture& picture) {
    figures_->setText(QString("%L1 ms a frame     %L2 triangles     %L3 MB of chunks")
                          .arg(1000 * picture.seconds, 0, 'f', picture.seconds < 0.1 ? 1 : 0)
                          .arg(picture.triangles)
                          .arg(static_cast<double>(picture.bytes) / 1e6, 0, 'f', 0));
    refresh();
  };
  refresh();
}

void StatusBar::refresh() {
  if (progress_->isVisible()) return;
  if (has_errors(session_.faults()) && session_.is_compiled())
    return state_->setText(session_.version() != nullptr ? "Showing the last good world" : "The recipe has faults");
  state_->setText(viewport_.is_settled() ? "Ready" : "Refining…");
}

}  // namespace knoll::editor
