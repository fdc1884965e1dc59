#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QSlider>

#include "style/text.hpp"
#include "view/stills/stages.hpp"
#include "viewport/tool_bars.hpp"
#include "world/query/editing.hpp"

namespace knoll::editor {
namespace {

constexpr int mask_role = Qt::UserRole + 1;

}  // namespace

OverlayPicker::OverlayPicker(Session& session, std::function<void(const OverlayChoice&)> on_change)
    : session_(session),
      on_change_(std::move(on_change)),
      subject_(new QComboBox),
      stage_(new QSlider(Qt::Horizontal)) {
  subject_->setObjectName("study");
  subject_->setPlaceholderText("The world");
  subject_->setFixedWidth(140);
  subject_->setMaxVisibleItems(30);
  subject_->setToolTip("What the colours of the ground show");
  stage_->setObjectName("stage");
  stage_->setToolTip("The cells after each of the six stages");
  stage_->setRange(0, stage_names.size() - 1);
  stage_->setPageStep(1);
  stage_->setValue(stage_->maximum());
  stage_->setFixedWidth(120);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->addWidget(new QLabel("Show"));
  row->addWidget(subject_);
  row->addWidget(stage_);
  stage_->hide();
  setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  connect(subject_, &QComboBox::activated, this, &OverlayPicker::announce);
  connect(stage_, &QSlider::valueChanged, this, &OverlayPicker::announce);
  connect(&session, &Session::world_changed, this, &OverlayPicker::refresh);
}

void OverlayPicker::refresh() {
  const World& world = session_.version()->ground;
  if (std::exchange(masks_, mask_names(world)) == masks_) return;
  const QString before = subject_->currentText();
  const auto add = [&](const QString& text, OverlayChoice::Subject subject, const std::string& mask = {}) {
    subject_->addItem(text, static_cast<int>(subject));
    subject_->setItemData(subject_->count() - 1, qt(mask), mask_role);
  };
  subject_->clear();
  add("The world", OverlayChoice::Subject::none);
  add("Height", OverlayChoice::Subject::mask, "altitude");
  add("Slope", OverlayChoice::Subject::mask, "slope");
  if (world.field("flow")) add("Flow", OverlayChoice::Subject::mask, "flow");
  add("Sites and lanes", OverlayChoice::Subject::sites);
  add("Chunk borders", OverlayChoice::Subject::chunks);
  if (can_use(Tool::mark, world)) add("Stages", OverlayChoice::Subject::stage);
  for (const bool is_own : {true, false}) {
    subject_->insertSeparator(subject_->count());
    for (const std::string& name : masks_) {
      const bool is_listed = subject_->findData(qt(name), mask_role) >= 0;
      if (!is_listed && (world.settings().fields.contains(name) || world.settings().zones.contains(name)) == is_own)
        add(qt(name), OverlayChoice::Subject::mask, name);
    }
  }
  subject_->setCurrentIndex(before.isEmpty() ? 0 : std::max(subject_->findText(before), 0));
  announce();
}

void OverlayPicker::pick_mask(const std::string& name) {
  subject_->setCurrentIndex(std::max(subject_->findData(qt(name), mask_role), 0));
  announce();
}

void OverlayPicker::announce() {
  const auto subject = static_cast<OverlayChoice::Subject>(subject_->currentData().toInt());
  stage_->setVisible(subject == OverlayChoice::Subject::stage);
  on_change_(
      {subject, subject_->currentData(mask_role).toString().toStdString(), static_cast<std::size_t>(stage_->value())});
}

}  // namespace knoll::editor
