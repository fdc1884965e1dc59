#include "window.hpp"

#include <QCloseEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>
#include <QStackedWidget>

#include "base/assert.hpp"
#include "dialogs/export_dialog.hpp"
#include "dialogs/start_page.hpp"
#include "session/background_stop.hpp"
#include "style/text.hpp"
#include "style/theme.hpp"
#include "viewport/viewport.hpp"
#include "world/settings/presets.hpp"

namespace knoll::editor {
namespace {

constexpr const char* recipe_files = "Knoll recipes (*.toml)";

}  // namespace

Window::Window() : pages_(new QStackedWidget), start_(new StartPage) {
  resize(1440, 900);
  restoreGeometry(QSettings().value("window").toByteArray());
  setCentralWidget(pages_);
  pages_->addWidget(start_);
  start_->on_open = [this](const QString& file) { report(open_file(file)); };
  start_->on_new = [this](const QString& name) { report(open_preset(name)); };
  start_->on_recover = [this](const Unsaved& work) { recover(work); };
  start_->on_browse = [this] { browse(); };
  make_menus();
  refresh();
}

Window::~Window() {
  delete std::exchange(workbench_, nullptr);
  wait_for_background_stops();
}

void Window::make_menus() {
  QMenu* file = menuBar()->addMenu("&File");
  const auto add = [&](std::string_view name, const QString& text, const QKeySequence& keys, const auto& run) {
    QAction* action = file->addAction(text, this, run);
    action->setShortcut(keys);
    action->setObjectName(qt(name));
    if (!name.empty()) action->setIcon(icon(name));
    return action;
  };
  QAction* home = add("home", "&New, or another world", QKeySequence::New, [this] { close_world(); });
  add("open", "&Open…", QKeySequence::Open, [this] { browse(); });
  file->addSeparator();
  QAction* saver = add("save", "&Save", QKeySequence::Save, [this] { save(false); });
  menus_.file_actions = {home, saver};
  menus_.export_action = add("export", "&Export…", Qt::CTRL | Qt::Key_E, [this] { export_world(); });
  QAction* save_as = add({}, "Save &as…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, [this] { save(true); });
  file->insertAction(menus_.export_action, save_as);
  QAction* reload =
      add({}, "&Reload images and models", QKeySequence::Refresh, [this] { workbench_->session().reload_files(); });
  file->addSeparator();
  QAction* closer = add({}, "&Close", QKeySequence::Close, [this] { close_world(); });
  add({}, "&Quit", Qt::CTRL | Qt::Key_Q, [this] { close(); });
  menus_.edit = menuBar()->addMenu("&Edit");
  menus_.view = menuBar()->addMenu("&View");
  world_actions_ = {
      home, saver, save_as, menus_.export_action, reload, closer, menus_.edit->menuAction(), menus_.view->menuAction()};
  menuBar()->addMenu("&Help")->addAction("&About Knoll", this, [this] {
    QMessageBox::about(this, "About Knoll",
                       "<h3>Knoll " KNOLL_VERSION
                       "</h3>A procedural world generator for games, under the MIT licence.");
  });
}

void Window::refresh() {
  for (QAction* action : world_actions_) action->setEnabled(workbench_ != nullptr);
  setWindowTitle(workbench_ != nullptr ? workbench_->session().name() + "[*] – Knoll" : "Knoll[*]");
  setWindowModified(workbench_ != nullptr && workbench_->session().is_modified());
}

void Window::report(const Status& status) {
  if (!status) QMessageBox::warning(this, "Knoll", diagnostic_text(status.error()));
}

void Window::begin(std::unique_ptr<Session> session) {
  connect(session.get(), &Session::changed, this, &Window::refresh);
  connect(session.get(), &Session::changed_on_disk, this, &Window::resolve_disk_change);
  workbench_ = new Workbench(std::move(session), menus_);
  pages_->setCurrentIndex(pages_->addWidget(workbench_));
  workbench_->viewport().setFocus();
  refresh();
}

Status Window::open_file(const QString& file) {
  const QFileInfo info(file);
  const std::vector<Unsaved> abandoned = Autosave::abandoned();
  const auto work = std::ranges::find(abandoned, info.absoluteFilePath(), &Unsaved::file);
  return read_recipe(file).map([&](const Recipe& recipe) {
    if (!close_world()) return;
    remember_world(file);
    begin(std::make_unique<Session>(read_recipe(file).value_or(recipe), info.completeBaseName(),
                                    info.absoluteFilePath()));
    if (work == abandoned.end()) return;
    auto* question = new QMessageBox(
        QMessageBox::Question, "Knoll",
        QString("“%1” had unsaved changes when the editor last stopped. Bring them back?").arg(work->name),
        QMessageBox::Yes | QMessageBox::No, workbench_);
    question->setInformativeText("If not, they stay on the start page.");
    question->setAttribute(Qt::WA_DeleteOnClose);
    connect(question->button(QMessageBox::Yes), &QAbstractButton::clicked, &workbench_->session(),
            [this, left = *work] { workbench_->session().recover(left); });
    question->open();
  });
}

Status Window::open_preset(const QString& name) {
  const std::optional<std::string_view> text = preset_text(name.toStdString());
  if (!text) {
    Names names;
    for (const EmbeddedFile& preset : presets()) names.emplace_back(preset.name);
    return failure("there is no file or preset named '" + name.toStdString() + "'", suggest(name.toStdString(), names));
  }
  if (close_world()) begin(std::make_unique<Session>(*Recipe::parse(*text, name.toStdString()), name, QString()));
  return {};
}

void Window::recover(const Unsaved& work) {
  // The original file may no longer exist, so fall back on an empty recipe.
  begin(std::make_unique<Session>(read_recipe(work.file).value_or(*Recipe::parse("", {})), work.name, work.file));
  workbench_->session().recover(work);
}

bool Window::close_world() {
  if (workbench_ == nullptr) return true;
  // Moving the focus commits any value that is still being typed.
  workbench_->viewport().setFocus();
  const Session& session = workbench_->session();
  if (session.is_modified()) {
    QMessageBox question(QMessageBox::Warning, "Knoll", QString("Save the changes to “%1”?").arg(session.name()),
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    question.setDefaultButton(QMessageBox::Save);
    question.button(QMessageBox::Discard)->setText("Don’t save");
    const int answer = question.exec();
    if (answer != QMessageBox::Discard && (answer != QMessageBox::Save || !save(false))) return false;
  }
  delete std::exchange(workbench_, nullptr);
  refresh();
  return true;
}

bool Window::save(bool asks_where) {
  KNOLL_ASSERT(workbench_ != nullptr);
  Viewport& viewport = workbench_->viewport();
  viewport.setFocus();
  Session& session = workbench_->session();
  QString file = session.file();
  if (asks_where || file.isEmpty()) {
    QDir().mkpath(session.folder());
    QFileDialog dialog(this, "Save the world", file.isEmpty() ? unused_file(session.folder(), session.name()) : file,
                       recipe_files);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("toml");
    if (dialog.exec() != QDialog::Accepted) return false;
    file = dialog.selectedFiles().front();
  }
  const Status status = session.save_as(file);
  report(status);
  if (status && viewport.shows_the_world()) cache_thumbnail(session.recipe().text(), viewport.image());
  return status.has_value();
}

void Window::browse() {
  const QString file = QFileDialog::getOpenFileName(
      this, "Open a recipe", or_home(workbench_ != nullptr ? workbench_->session().folder() : worlds_folder()),
      recipe_files);
  if (!file.isEmpty()) report(open_file(file));
}

void Window::export_world() {
  KNOLL_ASSERT(workbench_ != nullptr);
  workbench_->viewport().setFocus();
  if (workbench_->session().version() == nullptr) return report(failure("there is no world to export yet"));
  auto* dialog = new ExportDialog(workbench_->session(), workbench_->viewport().focus(), workbench_);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->open();
}

void Window::resolve_disk_change() {
  if (workbench_->findChild<QMessageBox*>("disk") != nullptr) return;
  Session& session = workbench_->session();
  auto* question =
      new QMessageBox(QMessageBox::Warning, "Knoll",
                      QString("Another program has changed “%1”, and you have unsaved edits.").arg(session.name()),
                      QMessageBox::NoButton, workbench_);
  question->setObjectName("disk");
  question->setInformativeText("If you reload it, Undo brings your edits back.");
  question->setAttribute(Qt::WA_DeleteOnClose);
  connect(question->addButton("Reload", QMessageBox::AcceptRole), &QPushButton::clicked, &session, &Session::reload);
  question->setEscapeButton(question->addButton("Keep my edits", QMessageBox::RejectRole));
  question->open();
  refresh();
}

void Window::closeEvent(QCloseEvent* event) {
  QSettings().setValue("window", saveGeometry());
  event->setAccepted(close_world());
}

}  // namespace knoll::editor
