#include "session/session.hpp"

#include <QCoreApplication>
#include <QFileInfo>
#include <QPointer>

#include "bake/store/memory.hpp"
#include "io/file_loader.hpp"
#include "io/files.hpp"
#include "session/background_stop.hpp"
#include "session/structure.hpp"
#include "style/text.hpp"

namespace knoll::editor {

Session::Session(Recipe recipe, QString name, QString file)
    : history_(std::move(recipe)),
      name_(std::move(name)),
      file_(std::move(file)),
      saved_text_(history_.now().text()),
      recompiler_(std::make_shared<Recompiler>(listener(), available_memory())) {
  // Another program may write a file in several steps.
  disk_timer_.setInterval(150);
  autosave_timer_.setInterval(500);
  for (QTimer* timer : {&disk_timer_, &autosave_timer_}) timer->setSingleShot(true);
  connect(&watcher_, &QFileSystemWatcher::fileChanged, &disk_timer_, qOverload<>(&QTimer::start));
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, &disk_timer_, qOverload<>(&QTimer::start));
  connect(&disk_timer_, &QTimer::timeout, this, &Session::check_disk);
  connect(&autosave_timer_, &QTimer::timeout, this, &Session::keep_unsaved);
  watch();
  renew_loader();
  follow();
}

Session::~Session() { stop_in_background(recompiler_); }

Recompiler::Listener Session::listener() {
  const QPointer self(this);
  const auto compiled = [self](std::uint64_t revision, const Result<Version>& result) {
    QMetaObject::invokeMethod(qApp, [=] {
      if (self) self->take(revision, result);
    });
  };
  const auto progress = [self](std::string_view stage, double share) {
    QMetaObject::invokeMethod(qApp, [=, title = qt(stage)] {
      if (self) self->progressed(title, share);
    });
  };
  return {compiled, progress};
}

std::string Session::written(const Path& path) const { return std::string(document_->find(path).value_or("")); }

QString Session::folder() const { return file_.isEmpty() ? worlds_folder() : QFileInfo(file_).absolutePath(); }

void Session::follow(const Extent& where) {
  unread_.clear();
  settings_ = recipe().read(unread_);
  std::erase_if(unread_, [](const Diagnostic& fault) { return fault.severity == Severity::warning; });
  document_ = *Document::parse(recipe().text());
  if (solo_ && !recipe().has(*solo_)) solo_.reset();
  Recipe shown = recipe();
  if (solo_) (void)solo(shown, *solo_);
  recompiler_->submit({++revision_, std::move(shown), loader_, files_, where});
  if (!autosave_timer_.isActive()) autosave_timer_.start();
  changed();
}

void Session::take(std::uint64_t revision, const Result<Version>& result) {
  if (!result || result->is_final) compiled_ = revision;
  faults_ = result ? result->style.warnings() : result.error();
  if (result) world_changed(version_.emplace(*result));
  faults_changed();
}

bool Session::edit(const std::string& label, const History::Change& change, const Extent& where) {
  const std::string before = recipe().text();
  const Status status = history_.apply(label, change);
  if (!status) refused(wording_of(status.error()));
  if (recipe().text() != before) follow(where);
  return status.has_value();
}

void Session::set(const Path& path, const std::optional<std::string>& value) {
  edit((value ? "Change " : "Reset ") + title_of(path.steps.back()).toLower().toStdString(), [&](Recipe& recipe) {
    if (value) return recipe.set(path, *value);
    return recipe.has(path) ? recipe.remove(path) : Status();
  });
}

void Session::cancel_gesture() {
  history_.cancel_gesture();
  follow();
}

void Session::undo() {
  history_.undo();
  follow();
}

void Session::redo() {
  history_.redo();
  follow();
}

void Session::set_solo(std::optional<Path> item) {
  if (solo_ == item) return;
  solo_ = std::move(item);
  follow();
}

void Session::renew_loader() {
  loader_ = remembering(file_loader(file_path(folder())));
  ++files_;
}

Status Session::save_as(const QString& file) {
  const QFileInfo target(file);
  const History::Change move = [from = folder().toStdString(), to = target.absolutePath().toStdString()](
                                   Recipe& recipe) { return move_files(recipe, from, to); };
  const bool moves = target.absoluteFilePath() != file_;
  Recipe saved = recipe();
  Status status = moves ? move(saved) : Status();
  status = status.and_then([&] { return save_file(file_path(file), saved.text()); });
  if (!status) return status;
  const bool paths_change = saved.text() != recipe().text();
  saved_text_ = saved.text();
  file_ = target.absoluteFilePath();
  name_ = target.completeBaseName();
  autosave_.clear();
  remember_world(file_);
  watch();
  if (moves) history_.rewrite(move);
  if (moves) loader_ = remembering(file_loader(file_path(folder())));
  paths_change ? follow() : changed();
  return {};
}

void Session::replace(const std::string& label, const Recipe& recipe) {
  history_.end_gesture();
  (void)history_.apply(label, [&](Recipe& own) {
    own = recipe;
    return Status();
  });
  solo_.reset();
  reload_files();
}

void Session::reload() {
  const Result<Recipe> on_disk = read_recipe(file_);
  if (!on_disk) return refused("The file on disk cannot be used. " + wording_of(on_disk.error()));
  saved_text_ = on_disk->text();
  replace("Reload", *on_disk);
}

void Session::recover(const Unsaved& work) {
  const Result<Recipe> recipe = Recipe::parse(work.text, {});
  if (!recipe) return refused(wording_of(recipe.error()));
  replace("Recover", *recipe);
  if (autosave_.keep(work)) QFile::remove(work.copy);
}

void Session::reload_files() {
  renew_loader();
  follow();
}

void Session::watch() {
  if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.isEmpty())
    watcher_.removePaths(watched);
  // A file that is saved by renaming another over it is no longer the one that was watched.
  if (QFileInfo::exists(file_)) watcher_.addPath(file_);
  if (!file_.isEmpty()) watcher_.addPath(folder());
}

void Session::check_disk() {
  watch();
  if (!QFileInfo::exists(file_)) {
    // Now all of it is unsaved.
    saved_text_.clear();
    keep_unsaved();
    return changed();
  }
  const Result<Recipe> on_disk = read_recipe(file_);
  if (on_disk && on_disk->text() == saved_text_) return;
  const bool was_deleted = saved_text_.empty();
  if (!on_disk || (!is_modified() && !was_deleted) || on_disk->text() == recipe().text()) return reload();
  saved_text_ = on_disk->text();
  changed_on_disk();
}

void Session::keep_unsaved() {
  if (!is_modified()) return autosave_.clear();
  if (const Status status = autosave_.keep({name_, file_, recipe().text()}); !status)
    refused("Unsaved work would not survive a crash. " + wording_of(status.error()));
}

}  // namespace knoll::editor
