#include <QCheckBox>
#include <QDialog>
#include <QLabel>
#include <QListWidget>
#include <QProcess>
#include <QPushButton>
#include <QTest>

#include "driver.hpp"
#include "world/settings/presets.hpp"

namespace knoll::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string small = R"(format = 1
kind = "region"
size = [128, 128]
seed = 1
height = [{type = "noise", scale = 90, amplitude = 15}]
look = {quality = "mobile"}
)";

QListWidget* shelf(const QWidget& window, const QString& heading) {
  const QList<QListWidget*> lists = window.findChildren<QListWidget*>();
  return *std::ranges::find(lists, heading, &QWidget::accessibleName);
}

void click_card(QListWidget* cards, const QString& title, Qt::MouseButton button = Qt::LeftButton) {
  QTest::qWait(20);
  QTest::mouseClick(cards->viewport(), button, {},
                    cards->visualItemRect(cards->findItems(title, Qt::MatchExactly).at(0)).center());
}

QPushButton* button_in(const QWidget& dialog, const QString& text) {
  const QList<QPushButton*> buttons = dialog.findChildren<QPushButton*>();
  return *std::ranges::find(buttons, text, &QPushButton::text);
}

TEST_F(Editor, TheStartPageMakesOpensDuplicatesRenamesAndTrashesWorlds) {
  QListWidget* presets = shelf(*window, "Start from a preset");
  for (int i = 0; i < presets->count(); ++i)
    EXPECT_FALSE(presets->item(i)->data(Qt::UserRole + 1).value<QImage>().isNull());
  click_card(presets, "Alpine");
  EXPECT_EQ(text(), preset_text("alpine"));
  then_answer("Save", "Île 地形");
  click("save");
  const std::string worlds = "home/Documents/Knoll";
  EXPECT_EQ(contents(folder / worlds / "Île 地形.toml"), preset_text("alpine"));
  click("home");

  QListWidget* saved = shelf(*window, "Your worlds");
  const auto choose = [&](const QString& card, const QString& entry, const QString& then_there_is) {
    then_choose({entry});
    click_card(saved, card, Qt::RightButton);
    wait_for([&] {
      return !saved->findItems(then_there_is, Qt::MatchExactly).isEmpty() &&
             QApplication::activePopupWidget() == nullptr;
    });
  };
  choose("Île 地形", "Duplicate", "Île 地形 copy");
  then_answer("OK", "peaks");
  choose("Île 地形 copy", "Rename…", "peaks");
  choose("Île 地形", "Move to the trash", "peaks");
  EXPECT_THAT(folder.names(worlds), ElementsAre("peaks.toml"));
  EXPECT_THAT(folder.names("home/Trash/files"), ElementsAre("Île 地形.toml"));
  click_card(saved, "peaks");
  EXPECT_EQ(session().name(), "peaks");
}

TEST_F(Editor, ItAsksBeforeDroppingChangesAndAFailedSaveDropsNothing) {
  open(small);
  type("seed box", "2");
  then_answer("Cancel");
  EXPECT_FALSE(window->close());
  then_answer("Don’t save");
  click("home");
  EXPECT_EQ(window->workbench(), nullptr);
  EXPECT_EQ(contents(folder / "world.toml"), small);
  EXPECT_TRUE(editor::Autosave::abandoned().empty());

  open(small);
  type("seed box", "3");
  EXPECT_THAT(all_text(session().save_as((folder / "world.toml/under a file.toml").c_str()).error()),
              HasSubstr("cannot"));
  EXPECT_TRUE(session().is_modified());
  then_answer("Save");
  EXPECT_TRUE(window->close());
  EXPECT_THAT(changed_lines(small, contents(folder / "world.toml")), ElementsAre("seed = 3"));
}

TEST_F(Editor, AChangeOnDiskReloadsAndAsksFirstIfThereAreEdits) {
  open(small);
  const QImage before = settled();
  const auto write_seed = [&](const std::string& seed) {
    folder.write("world.toml", std::string(small).replace(small.find("seed = 1"), 8, "seed = " + seed));
  };
  write_seed("5");
  wait_for([&] { return session().settings().seed.text == "5"; });
  EXPECT_GT(changed(before, settled()), 0.02);
  write_seed("[");
  wait_for([&] { return window->findChild<QLabel*>("banner")->isVisible(); });
  EXPECT_EQ(session().settings().seed.text, "5");

  type("seed box", "6");
  for (const auto& [seed, answer, then] : {std::tuple{"7", "Keep my edits", "6"}, {"8", "Reload", "8"}}) {
    write_seed(seed);
    wait_for([] { return QApplication::activeModalWidget() != nullptr; });
    EXPECT_EQ(session().settings().seed.text, "6");
    QTest::mouseClick(button_in(*QApplication::activeModalWidget(), answer), Qt::LeftButton);
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    EXPECT_EQ(session().settings().seed.text, then);
  }
  click("undo");
  EXPECT_EQ(session().settings().seed.text, "6");
}

TEST_F(Editor, WorkThatAKillLeftUnsavedComesBack) {
  folder.write("world.toml", small);
  QProcess other;
  other.start(QApplication::applicationDirPath() + "/knoll", {"edit", (folder / "world.toml").c_str(), "--seed", "77"});
  const QDir copies((folder / "home/Knoll/Knoll/unsaved").c_str());
  wait_for([&] { return !QDir(copies.path()).entryList({"*.json"}).isEmpty(); });
  EXPECT_TRUE(editor::Autosave::abandoned().empty());
  other.kill();
  other.waitForFinished();

  restart();
  click_card(shelf(*window, "Recovered work"), "world");
  EXPECT_EQ(session().settings().seed.text, "77");
  EXPECT_EQ(contents(folder / "world.toml"), small);
  press(QKeySequence::Save);
  EXPECT_THAT(changed_lines(small, contents(folder / "world.toml")), ElementsAre("seed = 77"));
  EXPECT_TRUE(QDir(copies.path()).entryList({"*.json"}).isEmpty());
}

TEST_F(Editor, SavingInAnotherFolderKeepsTheRecipesFiles) {
  QImage ramp(33, 33, QImage::Format_Grayscale16);
  ramp.fill(Qt::gray);
  ramp.save((folder / "ramp.png").c_str());
  open("format = 1\nkind = 'region'\nheight = [{type = 'image', file = 'ramp.png', range = [0, 9]}]\n");
  must(session().save_as((folder / "deep/down.toml").c_str()));
  EXPECT_THAT(text(), HasSubstr("\"../ramp.png\""));
  EXPECT_EQ(hash_of_file("deep/down.toml"), hash_of_file());
}

TEST_F(Editor, NoSaveExportOrScreenshotReplacesAnInput) {
  fs::create_directory(folder / "world export");
  QImage ramp(33, 33, QImage::Format_Grayscale16);
  ramp.fill(Qt::gray);
  const fs::path input = folder / "world export/height.png";
  ramp.save(input.c_str());
  const std::string before = contents(input);
  open(
      "format = 1\nkind = 'region'\nheight = [{type = 'image', file = 'world export/height.png', range = [0, 9]}]\n"
      "look = {quality = 'mobile'}\n");
  EXPECT_FALSE(session().save_as(input.c_str()));
  EXPECT_THAT(folder.knoll("edit world.toml --force --screenshot 'world export/height.png'").err,
              HasSubstr("an input"));
  click("export");
  QWidget* dialog = QApplication::activeModalWidget();
  dialog->findChild<QCheckBox*>("force")->setChecked(true);
  QTest::mouseClick(button_in(*dialog, "Export"), Qt::LeftButton);
  wait_for([&] { return button_in(*dialog, "Export")->isEnabled(); });
  EXPECT_THAT(dialog->findChild<QLabel*>("message")->text().toStdString(), HasSubstr("an input"));
  EXPECT_EQ(contents(input), before);
}

TEST(EditorCommand, AChangeWithoutAValueOrAWorldIsBadUsage) {
  for (const std::string arguments : {" desert --set foo", " desert --set =1", " --seed 2"})
    EXPECT_EQ(Folder().run(program("knoll-editor") + arguments + " --screenshot a.png").code, 2) << arguments;
}

TEST_F(Editor, AnExportHasTheBytesOfTheCommandLinesBakeAndCanBeCancelled) {
  open(small + "erosion = {strength = 1}\nrivers = {count = 1}\n");
  click("raise");
  drag(&viewport(), {0.45, 0.55}, {0.55, 0.55});
  press(QKeySequence::Save);
  EXPECT_THAT(text(), HasSubstr("raise"));
  click("export");
  QWidget* dialog = QApplication::activeModalWidget();
  auto* message = dialog->findChild<QLabel*>("message");
  QTest::mouseClick(button_in(*dialog, "Export"), Qt::LeftButton);
  QTest::mouseClick(button_in(*dialog, "Cancel"), Qt::LeftButton);
  wait_for([&] { return button_in(*dialog, "Export")->isEnabled(); });
  EXPECT_THAT(message->text().toStdString(), HasSubstr("Cancelled"));
  EXPECT_FALSE(fs::exists(folder / "world export/world.json"));

  QTest::mouseClick(button_in(*dialog, "Export"), Qt::LeftButton);
  wait_for([&] { return button_in(*dialog, "Export")->isEnabled(); });
  ASSERT_EQ(folder.knoll("bake world.toml -o baked").code, 0);
  EXPECT_THAT(folder.names("baked"), testing::Contains("water.json"));
  EXPECT_EQ(folder.run("diff -r baked 'world export' 2>&1").out, "");
}

TEST_F(Editor, TheCommandSavesAScreenshotOrSaysWhyItCannot) {
  folder.write("world.toml", small);
  const std::string edit = program("knoll") + " edit world.toml --screenshot shot.png";
  const Outcome blind = folder.run("env -u DISPLAY -u WAYLAND_DISPLAY -u QT_QPA_PLATFORM " + edit);
  EXPECT_EQ(blind.code, 1);
  EXPECT_THAT(blind.err, testing::StartsWith("error: the editor needs a display"));
  const Outcome old = folder.run("MESA_GL_VERSION_OVERRIDE=2.1 MESA_GLES_VERSION_OVERRIDE=2.0 " + edit);
  EXPECT_EQ(old.code, 1);
  EXPECT_THAT(old.err, HasSubstr("neither OpenGL 3.3"));
  EXPECT_THAT(folder.knoll("edit dessert").err, HasSubstr("did you mean 'desert'"));

  ASSERT_EQ(folder.run("QT_SCALE_FACTOR=2 " + edit).code, 0);
  const QImage shot((folder / "shot.png").c_str());
  EXPECT_GT(shot.width(), 2000);
  // Grass, where the middle of the viewport is.
  const QColor grass = shot.pixelColor(shot.width() * 45 / 100, shot.height() * 55 / 100);
  EXPECT_GT(grass.green(), grass.blue() + 15);
}

}  // namespace
}  // namespace knoll::test
