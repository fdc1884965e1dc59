#include "io/files.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "support/system.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

using testing::ElementsAre;

TEST(Saving, KeepsTheModeAndEveryKindOfLink) {
  const Folder folder;
  folder.write("private", "old");
  folder.write("shared", "a longer text");
  folder.run("chmod 600 private; ln -s private soft; ln shared hard; mkdir in; ln -s ../later in/dangling");
  must(save_file(folder / "soft", "new"));
  must(save_file(folder / "in/dangling", "first"));
  EXPECT_EQ(folder.run("stat -c %a private; readlink soft in/dangling; cat private later").out,
            "600\nprivate\n../later\nnewfirst");
  for (const std::string text : {"short", "longer than it ever was", ""}) {
    must(save_file(folder / "hard", text));
    EXPECT_EQ(contents(folder / "shared"), text);
  }
  EXPECT_THAT(folder.names(), ElementsAre("hard", "in", "later", "private", "shared", "soft"));
}

TEST(Saving, KeepsTheOwnerEvenWithoutTheRightToGiveFilesAway) {
  const Folder folder;
  folder.write("a.toml", "old");
  const std::string unprivileged = "setpriv --bounding-set=-chown ";
  if (folder.run("chown 12:34 a.toml && " + unprivileged + "true").code != 0) GTEST_SKIP() << "It needs root.";
  for (const std::string& launcher : {std::string(), unprivileged}) {
    EXPECT_EQ(folder.run(launcher + program("knoll") + " new glades a.toml --force").err, "");
    EXPECT_EQ(folder.run("stat -c %u:%g a.toml").out, "12:34\n") << launcher;
  }
}

TEST(Saving, TwoAtOnceBothSucceedAndNeverMix) {
  const Folder folder;
  const std::array texts{std::string(200'000, 'a'), std::string(100'000, 'b')};
  std::atomic<int> faults = 0;
  const auto save = [&](const std::string& text) {
    for (int i = 0; i < 25; ++i) {
      const bool is_saved = save_file(folder / "file", text).has_value();
      const std::string now = read_file(folder / "file", 1U << 20U).value_or("");
      faults += is_saved && (now == texts[0] || now == texts[1]) ? 0 : 1;
    }
  };
  std::thread other(save, texts[0]);
  save(texts[1]);
  other.join();
  EXPECT_EQ(faults, 0);
  EXPECT_THAT(folder.names(), ElementsAre("file"));
}

}  // namespace
}  // namespace knoll::test
