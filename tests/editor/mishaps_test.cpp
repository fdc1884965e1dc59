// What happens off the easy path.

#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QPointer>
#include <QSlider>
#include <QTest>
#include <future>

#include "driver.hpp"
#include "recipe/reader.hpp"
#include "session/background_stop.hpp"
#include "session/structure.hpp"
#include "support/volumes.hpp"
#include "world/query/editing.hpp"

namespace knoll::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string look = "look = {quality = 'mobile', antialiasing = false, shadows = false}\n";
const std::string two_layers = "format = 1\nkind = 'region'\nsize = [128, 128]\n" + look + R"(
[[height]]
name = "hills"
type = "noise"
amplitude = 9

[[height]]
name = "bumps"
type = "noise"
amplitude = 1
)";

TEST_F(Editor, ASliderThatMendsTheLastFaultStaysInTheHandAndLaterEditsAreKept) {
  open(two_layers + "octaves = 50\n");
  click_row("bumps");
  const QPointer slider = find<QSlider>("height.1.octaves");
  QTest::mousePress(slider, Qt::LeftButton);
  wait_for([&] { return session().version() != nullptr; });
  QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  ASSERT_FALSE(slider.isNull());
  QTest::mouseRelease(slider, Qt::LeftButton);
  type("height.1.scale", "77");
  type("height.1.amplitude", "3");
  EXPECT_THAT(text(), testing::AllOf(HasSubstr("scale = 77"), HasSubstr("amplitude = 3"), Not(HasSubstr("= 50"))));
}

TEST_F(Editor, WhatIsBeingTypedGoesToItsOwnItemAndTheUndoKeyWorksInABox) {
  open(two_layers);
  click_row("hills");
  auto* box = find<QLineEdit>("height.0.scale");
  QTest::mouseClick(box, Qt::LeftButton);
  box->selectAll();
  QTest::keyClicks(box, "55");
  click("later");
  EXPECT_EQ(session().settings().height.at(1).name, "hills");
  EXPECT_EQ(session().written({{"height", "1", "scale"}}), "55");
  EXPECT_EQ(session().written({{"height", "0", "scale"}}), "");

  const std::string before = text();
  type("height.1.scale", "900000");
  box = find<QLineEdit>("height.1.scale");
  EXPECT_GT(box->width(), box->fontMetrics().horizontalAdvance("900000") + 12);
  // The slider has widened, so a step along it is no leap.
  QTest::keyClick(find<QSlider>("height.1.scale"), Qt::Key_Left);
  EXPECT_NEAR(box->text().toDouble(), 900'000, 250'000);
  for (int step = 0; step < 2; ++step) QTest::keySequence(box, QKeySequence::Undo);
  EXPECT_EQ(text(), before);
}

TEST_F(Editor, ANameThatIsBeingTypedOutlastsACompile) {
  open(two_layers);
  then_choose({"Field"});
  click("add");
  session().reload_files();
  find<QTreeWidget>("outline")->editItem(find<QTreeWidget>("outline")->currentItem());
  QTest::keyClicks(QApplication::focusWidget(), "damp");
  wait_for([&] { return session().is_compiled(); });
  QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
  QTest::qWait(20);
  EXPECT_TRUE(session().settings().fields.contains("damp"));
}

TEST_F(Editor, KeysThatNoWidgetShowsAreMendedFromTheBanner) {
  open("radius = 5\n" + two_layers + "octavs = 3\n[looks]\nair = 1\n");
  for (int fault = 0; fault < 3; ++fault) {
    auto* banner = find<QLabel>("banner");
    const QString link = banner->text().contains("octavs") ? "respell" : "remove";
    ASSERT_THAT(banner->text().toStdString(), HasSubstr("href='" + link.toStdString()));
    banner->linkActivated(link);
    settled();
  }
  EXPECT_EQ(text(), two_layers + "octaves = 3\n");
  EXPECT_NE(session().version(), nullptr);
}

TEST_F(Editor, AQuickHandDigsAnUnbrokenTrench) {
  open(volume + look + "size = [128, 128, 128]\nspacing = 1\ndensity = [{type = 'ellipsoid', size = [110, 110, 110]}]");
  click("dig");
  type("brush size", "1.5");
  drag(&viewport(), {0.3, 0.5}, {0.7, 0.5});
  std::size_t steps = 0;
  for (; session().recipe().has(Path{{"volume", "strokes"}} / steps); ++steps)
    EXPECT_EQ(session().written(Path{{"volume", "strokes"}} / steps / "shape"), R"("capsule")") << steps;
  EXPECT_GE(steps, 3U);
  EXPECT_LE(steps, 6U);
  click("undo");
  EXPECT_THAT(text(), Not(HasSubstr("strokes")));
}

TEST_F(Editor, AWorldClosesInTheMiddleOfItsWork) {
  for (const char* preset : {"island", "skirmish", "planetoid"}) {
    must(window->open_preset(preset));
    click("other seeds");
    QTest::qWait(150);
  }
  open(two_layers);
  EXPECT_EQ(hash(), hash_of_file());
}

TEST(BackgroundStop, ItDoesNotWaitForAWorkerAndKeepsItUntilItHasStopped) {
  std::promise<void> gate;
  auto worker = std::make_shared<int>();
  const std::weak_ptr watched = worker;
  editor::stop_in_background(std::move(worker), [opened = gate.get_future().share()] { opened.wait(); });
  EXPECT_FALSE(watched.expired());
  gate.set_value();
  EXPECT_TRUE(QTest::qWaitFor([&] { return watched.expired(); }, 60'000));
}

TEST(Structure, WhateverIsAddedMakesAWorld) {
  const std::string plain_hills = "height = [{type = 'noise'}]\n";
  const Names texts{endless + plain_hills, planet + "radius = 100\n" + plain_hills,
                    "format = 1\nkind = 'region'\nsize = [256, 256]\n" + plain_hills,
                    volume + "size = [64, 64, 64]\ndensity = [{type = 'ellipsoid', size = [50, 50, 50]}]\n",
                    std::string("format = 1\nkind = 'tiles'\nsize = [256, 256]\n")};
  for (const std::string& text : texts) {
    const Recipe original = must(Recipe::parse(text, {}));
    Diagnostics faults;
    Settings settings = original.read(faults);
    for_each_param(describe(settings), {}, [&](const Param& param, const Path& path) {
      if ((param.type != ParamType::list && param.type != ParamType::named) || !takes_key(settings, path.steps[0]))
        return;
      for (std::size_t variant = 0; variant < std::max<std::size_t>(param.items.variants.size(), 1); ++variant) {
        Recipe recipe = original;
        must(editor::add_item(recipe, path, 0, variant, 100));
        const Result<World> world = World::compile(recipe, {}, {.is_draft = true});
        // Only the user can name a file, and the outline offers a region's layers nowhere else.
        if (!world) {
          EXPECT_THAT(all_text(world.error()), testing::ContainsRegex("lacks 'file'|works on a whole map"))
              << recipe.text();
        }
      }
    });
  }
}

}  // namespace
}  // namespace knoll::test
