#pragma once

#include <QFileSystemWatcher>
#include <QObject>
#include <QTimer>

#include "session/history.hpp"
#include "session/library.hpp"
#include "view/live/recompiler.hpp"

namespace knoll::editor {

/// One open world: its recipe and file, and the world that the recipe last compiled to.
class Session final : public QObject {
  Q_OBJECT

 public:
  /// `file` is empty for a world that has not been saved, and then `name` stands in for it.
  Session(Recipe recipe, QString name, QString file);
  ~Session() override;

  [[nodiscard]] const Recipe& recipe() const { return history_.now(); }
  [[nodiscard]] const History& history() const { return history_; }
  /// The recipe as read, with defaults where it has faults. Another takes its place at each change.
  [[nodiscard]] Settings& settings() { return settings_; }
  /// The faults of the values that could not be read.
  [[nodiscard]] const Diagnostics& unread() const { return unread_; }
  /// A value as the recipe has it; empty if it has none.
  [[nodiscard]] std::string written(const Path& path) const;

  /// `where` is all the ground that it alters, if that is known. What fails is told through `refused`.
  bool edit(const std::string& label, const History::Change& change, const Extent& where = {});
  /// See `Recipe::set`. Nothing resets it.
  void set(const Path& path, const std::optional<std::string>& value);
  void begin_gesture() { history_.begin_gesture(); }
  void end_gesture() { history_.end_gesture(); }
  void cancel_gesture();
  void undo();
  void redo();

  /// Shows one item without the others in its list. The recipe does not change.
  void set_solo(std::optional<Path> item);
  [[nodiscard]] const std::optional<Path>& soloed() const { return solo_; }

  [[nodiscard]] const QString& name() const { return name_; }
  [[nodiscard]] const QString& file() const { return file_; }
  /// What the recipe's paths start from.
  [[nodiscard]] QString folder() const;
  [[nodiscard]] bool is_modified() const { return recipe().text() != saved_text_; }
  Status save_as(const QString& file);
  /// These two take another text, as a step that can be undone.
  void reload();
  void recover(const Unsaved& work);
  /// Reads its images and models again.
  void reload_files();

  /// The last one without a fault. Null until there is one.
  [[nodiscard]] const Version* version() const { return version_ ? &*version_ : nullptr; }
  /// Those of the last revision that was compiled, warnings too.
  [[nodiscard]] const Diagnostics& faults() const { return faults_; }
  [[nodiscard]] bool is_compiled() const { return compiled_ == revision_; }
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

 Q_SIGNALS:
  /// The recipe, its file, or what is soloed.
  void changed();
  void world_changed(const knoll::Version& version);
  void faults_changed();
  void progressed(const QString& stage, double share);
  void refused(const QString& why);
  /// And there are unsaved edits, so it has not been reloaded.
  void changed_on_disk();

 private:
  Recompiler::Listener listener();
  void follow(const Extent& where = {});
  void take(std::uint64_t revision, const Result<Version>& result);
  void replace(const std::string& label, const Recipe& recipe);
  void watch();
  void check_disk();
  void keep_unsaved();
  void renew_loader();

  History history_;
  Settings settings_;
  Diagnostics unread_;
  std::optional<Document> document_;
  std::optional<Path> solo_;
  QString name_;
  QString file_;
  std::string saved_text_;
  QFileSystemWatcher watcher_;
  QTimer disk_timer_;
  QTimer autosave_timer_;
  Autosave autosave_;
  Loader loader_;
  std::uint64_t files_ = 0;
  std::uint64_t revision_ = 0;
  std::uint64_t compiled_ = 0;
  std::optional<Version> version_;
  Diagnostics faults_;
  std::shared_ptr<Recompiler> recompiler_;
};

}  // namespace knoll::editor
