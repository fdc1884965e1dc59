#pragma once

// What the editor keeps on the disk: the list of saved worlds, their thumbnails, and copies of unsaved work.

#include <QImage>
#include <QStringList>
#include <memory>

#include "world/settings/recipe.hpp"

class QLockFile;

namespace knoll::editor {

Result<Recipe> read_recipe(const QString& file);

/// Where worlds are saved unless the user picks another place.
QString worlds_folder();
/// Where a file dialog starts: the folder if it exists.
QString or_home(const QString& folder);
/// Those in that folder and all others that have been opened or saved, the latest first.
QStringList saved_worlds();
void remember_world(const QString& file);
/// A file in `folder` that does not exist yet, named after `name`.
QString unused_file(const QString& folder, const QString& name);

Result<QString> duplicate_world(const QString& file);
Result<QString> rename_world(const QString& file, const QString& name);
Status trash_world(const QString& file);

/// Null if none is kept for that text.
QImage kept_thumbnail(const std::string& text);
void keep_thumbnail(const std::string& text, const QImage& picture);

/// A world with changes that were never saved.
struct Unsaved {
  QString name;
  QString file;  ///< Empty if it has none yet.
  std::string text;
  QString copy = {};  ///< Where this is kept.
};

/// Keeps a copy of unsaved work, which only a crash leaves behind.
class Autosave {
 public:
  Autosave();
  ~Autosave();
  Autosave(const Autosave&) = delete;
  Autosave& operator=(const Autosave&) = delete;

  Status keep(const Unsaved& work);
  void clear();

  /// What editors that no longer run have left.
  static std::vector<Unsaved> abandoned();

 private:
  QString copy_;
  std::unique_ptr<QLockFile> lock_;
};

}  // namespace knoll::editor
