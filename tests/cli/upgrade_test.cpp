#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/system.hpp"
#include "support/worlds.hpp"
#include "world/persist/edit_log.hpp"

namespace knoll::test {
namespace {

std::string commented_recipe(int format) {
  return "# Hills\r\nformat = " + std::to_string(format) +
         " # old\r\nkind = 'endless'\r\n[[height]]\r\ntype = 'noise'  # soft\r\namplitude = 9\r\n";
}

TEST(Upgrade, KeepsARecipesWorldCommentsLineEndsAndPermissions) {
  const Folder folder;
  folder.write("my.toml", commented_recipe(1));
  constexpr fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder / "my.toml", private_file);
  const std::string hash = folder.knoll("hash my.toml").out;
  EXPECT_EQ(folder.knoll("upgrade my.toml").out, "Upgraded my.toml from format 1 to 2\n");
  EXPECT_EQ(contents(folder / "my.toml"), commented_recipe(2));
  EXPECT_EQ(folder.knoll("hash my.toml").out, hash);
  EXPECT_EQ(fs::status(folder / "my.toml").permissions(), private_file);
  EXPECT_EQ(nlohmann::json::parse(folder.knoll("upgrade my.toml --json").out)["files"][0]["from"], 2);
  EXPECT_THAT(folder.names(), testing::ElementsAre("my.toml"));
}

TEST(Upgrade, LeavesWhatItCannotUpgradeAndSaysWhy) {
  const Folder folder;
  folder.write("later.toml", commented_recipe(3));
  folder.write("faulty.toml", commented_recipe(1) + "octavs = 3\r\n");
  folder.write("my.toml", commented_recipe(1));
  folder.write("locked.toml", commented_recipe(1));
  fs::permissions(folder / "locked.toml", fs::perms::owner_read);
  ASSERT_EQ(folder.knoll("pack my.toml -o my.knoll").code, 0);
  for (const auto& [file, cause] : {std::pair{"later.toml", "newer"},
                                    {"faulty.toml", "faulty.toml:7:1"},
                                    {"my.knoll", "is a pack"},
                                    {"locked.toml", "read-only"}}) {
    const std::string before = contents(folder / file);
    const Outcome outcome = folder.knoll(std::string("upgrade my.toml ") + file);
    EXPECT_EQ(outcome.code, 1);
    EXPECT_THAT(outcome.err, testing::HasSubstr(cause));
    EXPECT_EQ(contents(folder / file), before);
    EXPECT_EQ(contents(folder / "my.toml"), commented_recipe(1));
  }
}

TEST(Upgrade, AnEditLogOfTheOldRecipeFitsTheUpgradedOne) {
  EXPECT_TRUE(with_edit_log(world_of(commented_recipe(2)), edit_log_of(world_of(commented_recipe(1)))));
  EXPECT_EQ(world_of(commented_recipe(1)).fingerprint(), world_of(commented_recipe(2)).fingerprint());
}

}  // namespace
}  // namespace knoll::test
