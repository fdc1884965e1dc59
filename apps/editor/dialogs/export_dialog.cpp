#include "dialogs/export_dialog.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QDesktopServices>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QSettings>
#include <QToolButton>

#include "bake/store/memory.hpp"
#include "base/assert.hpp"
#include "inspector/value_editor.hpp"
#include "io/loader/file_loader.hpp"
#include "style/text.hpp"
#include "style/theme.hpp"
#include "world/query/editing.hpp"

namespace knoll::editor {
namespace {

Result<BakeResult> compile_and_bake(const Recipe& recipe, const QString& folder, const World& earlier,
                                    const BakeOptions& options, const Jobs& jobs) try {
  return compile_for_bake(recipe, file_loader(file_path(folder)),
                          {.jobs = jobs, .max_memory = available_memory(), .earlier = &earlier}, options)
      .and_then([&](const World& world) { return bake(world, options, jobs); });
} catch (const std::bad_alloc&) {
  return failure("there is not enough memory", "choose a smaller area or resolution");
}

}  // namespace

ExportDialog::ExportDialog(Session& session, const DVec3& focus, QWidget* parent)
    : QDialog(parent),
      session_(session),
      focus_(focus),
      choices_(new QWidget),
      folder_(new QLineEdit(QDir::toNativeSeparators(session.folder() + '/' + session.name() + " export"))),
      target_(new QComboBox),
      area_(new QComboBox),
      resolution_(new QComboBox),
      simplify_(new QComboBox),
      force_(new QCheckBox("Replace files that are changed, or not from an export")),
      progress_(new QProgressBar),
      message_(new QLabel),
      show_(new QPushButton("Open the folder")),
      close_(new QPushButton("Close")),
      export_(new QPushButton("Export")) {
  setWindowTitle("Export " + session.name());
  auto* form = new QFormLayout(choices_);
  form->setContentsMargins({});
  form->setSpacing(9);
  add_choices(*form);
  folder_->setObjectName("folder");
  force_->setObjectName("force");
  folder_->setMinimumWidth(360);
  progress_->setTextVisible(false);
  message_->setObjectName("message");
  message_->setWordWrap(true);
  message_->setTextFormat(Qt::PlainText);
  export_->setDefault(true);
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(show_);
  buttons->addStretch();
  buttons->addWidget(close_);
  buttons->addWidget(export_);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(18, 18, 18, 16);
  column->setSpacing(12);
  column->setSizeConstraint(QLayout::SetFixedSize);
  for (QWidget* widget : std::initializer_list<QWidget*>{choices_, progress_, message_}) column->addWidget(widget);
  column->addLayout(buttons);
  for (QWidget* widget : std::initializer_list<QWidget*>{progress_, message_, show_}) widget->hide();
  connect(export_, &QPushButton::clicked, this, &ExportDialog::start);
  connect(close_, &QPushButton::clicked, this, &ExportDialog::reject);
  connect(show_, &QPushButton::clicked, this,
          [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(folder_->text())); });
}

void ExportDialog::add_choices(QFormLayout& form) {
  KNOLL_ASSERT(session_.version() != nullptr);
  const World& world = session_.version()->ground;
  const Abilities can = world.abilities();
  const double cell = world.domain().spacing(0);
  form.addRow("Folder", side_by_side({folder_, icon_button("open", "Choose a folder", [this] {
                                        const QString chosen = QFileDialog::getExistingDirectory(
                                            this, "Export into", or_home(session_.folder()));
                                        if (!chosen.isEmpty()) folder_->setText(QDir::toNativeSeparators(chosen));
                                      })}));
  for (const std::string& name : target_names())
    target_->addItem(name == "gltf" ? "Any engine (glTF)" : title_of(name));
  target_->setCurrentIndex(std::clamp(QSettings().value("target").toInt(), 0, target_->count() - 1));
  form.addRow("For", target_);
  if (!can.is_endless) area_->addItem("The whole world");
  for (const int cells : {256, 512, 1024, 2048, 4096}) {
    if (can.has_maps && cells * cell * world.domain().curvature() < 1)
      area_->addItem(QString("%1 m square, in the middle of the view").arg(cells * cell, 0, 'f', 0), cells);
  }
  if (can.is_endless) area_->setCurrentIndex(2);
  form.addRow("Area", area_);
  resolution_->addItem("The usual");
  for (const int samples : {129, 257, 513, 1025, 2049, 4097})
    resolution_->addItem(QString("%1 samples a side").arg(samples), samples);
  form.addRow("Resolution", resolution_);
  simplify_->addItem("Keep all");
  for (const double cells : {0.02, 0.1, 0.25, 1.0}) {
    if (can.has_maps) simplify_->addItem(QString("Fewer, within %1 m").arg(cells * cell, 0, 'g', 2), cells * cell);
  }
  form.addRow("Triangles", simplify_);
  for (const auto& [key, text] : {std::pair{"lods", "Coarser levels of detail"},
                                  {"collision", "Collision meshes"},
                                  {"instancing", "Objects as GPU instances"},
                                  {"obj", "An OBJ file"},
                                  {"stl", "An STL file"}}) {
    const char* heading = extras_.empty() ? "Also" : "";
    form.addRow(heading, extras_[key] = new QCheckBox(text));
  }
  form.addRow("Force", force_);
}

BakeOptions ExportDialog::options() const {
  BakeOptions options{.folder = file_path(QDir(session_.folder()).absoluteFilePath(folder_->text()))};
  if (const int cells = area_->currentData().toInt(); cells > 0)
    options.area = area_around(session_.version()->ground, focus_, cells);
  if (const QVariant samples = resolution_->currentData(); samples.isValid()) options.resolution = samples.toUInt();
  if (const QVariant error = simplify_->currentData(); error.isValid()) options.max_error = error.toDouble();
  options.target = static_cast<Target>(target_->currentIndex());
  options.lods = extras_.at("lods")->isChecked() ? 2 : 0;
  options.collision = extras_.at("collision")->isChecked();
  options.instancing = extras_.at("instancing")->isChecked();
  options.obj = extras_.at("obj")->isChecked();
  options.stl = extras_.at("stl")->isChecked();
  options.force = force_->isChecked();
  options.inputs = session_.inputs();
  return options;
}

void ExportDialog::show_message(const QString& text, const char* fault) {
  message_->setText(text);
  message_->show();
  set_state(message_, "fault", fault);
}

void ExportDialog::start() {
  if (folder_->text().trimmed().isEmpty()) return show_message("Choose a folder first.", "error");
  QSettings().setValue("target", target_->currentIndex());
  is_baking_ = true;
  choices_->setEnabled(false);
  export_->setEnabled(false);
  close_->setText("Cancel");
  show_->hide();
  progress_->setValue(0);
  progress_->show();
  show_message("Starting…");
  thread_.start([this, recipe = session_.recipe(), folder = session_.folder(), earlier = session_.version()->ground,
                 wanted = options()] {
    const Jobs jobs{.progress = [&](std::string_view stage, double share) {
      QMetaObject::invokeMethod(this, [this, title = qt(stage), share] {
        show_message(title + "…");
        progress_->setValue(static_cast<int>(100 * share));
      });
      return !thread_.is_stopping();
    }};
    const Result<BakeResult> baked = compile_and_bake(recipe, folder, earlier, wanted, jobs);
    QMetaObject::invokeMethod(this,
                              [this, baked, was_cancelled = thread_.is_stopping()] { finish(baked, was_cancelled); });
  });
}

void ExportDialog::finish(const Result<BakeResult>& baked, bool was_cancelled) {
  is_baking_ = false;
  choices_->setEnabled(true);
  export_->setEnabled(true);
  close_->setText("Close");
  progress_->hide();
  show_->setVisible(baked.has_value());
  if (!baked && was_cancelled) return show_message("Cancelled. The folder is as it was.");
  if (!baked) return show_message(diagnostic_text(baked.error()), "error");
  const QString done = QString("Exported %1 files.").arg(baked->files.size() + 1);
  if (baked->shortfalls.empty()) return show_message(done);
  show_message(done + '\n' + diagnostic_text(baked->shortfalls), "warning");
}

void ExportDialog::reject() {
  if (!is_baking_) return QDialog::reject();
  thread_.request_stop();
}

}  // namespace knoll::editor
