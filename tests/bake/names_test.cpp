#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "recipe/literal.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

TEST(Names, StayTextInJsonXmlGltfAndObj) {
  const std::string name = "\"}]</map>&amp;\\ # é地\nmtllib other";
  const Folder folder;
  folder.write("r.toml", "format = 1\nkind = 'tiles'\nsize = [128, 128]\nspacing = 4\nseed = " + in_quotes(name) +
                             "\nmaterials = [{name = " + in_quotes(name) + ", texture = 'grass'}]\n" +
                             "tiles.resources = [{name = " + in_quotes(name + "s") + ", symbol = 'c'}]\n" +
                             "sites = [{name = " + in_quotes(name) + ", count = 2, area = 128, model = 'rock'}]");
  ASSERT_EQ(folder.knoll("bake r.toml -o out --obj --quiet").err, "");

  const json manifest = json::parse(contents(folder / "out/world.json"));
  EXPECT_EQ(manifest["seed"], name);
  EXPECT_EQ(manifest["materials"][0], name);
  const json objects = json::parse(contents(folder / "out/objects.json"))["objects"];
  EXPECT_TRUE(std::ranges::any_of(objects, [&](const json& object) { return object["rule"] == name; }));

  pugi::xml_document map;
  ASSERT_TRUE(map.load_string(contents(folder / "out/tiles.tmx").c_str()));
  EXPECT_TRUE(map.find_node([&](const pugi::xml_node& node) {
    return std::any_of(node.attributes_begin(), node.attributes_end(),
                       [&](const auto& one) { return one.value() == name; });
  }));

  ASSERT_EQ(folder.knoll(R"(bake r.toml -o odd --only cells --set 'sites.0.name="a\uFFFFb"')").code, 0);
  EXPECT_THAT(contents(folder / "odd/tiles.tmx"), HasSubstr("\"a b\"")) << "XML has no way to write that one";

  EXPECT_EQ(folder.node("check-gltf.js", "out/world.glb").code, 0);
  for (const char* file : {"out/world.obj", "out/world.mtl"})
    EXPECT_THAT(contents(folder / file), Not(HasSubstr("\nmtllib other"))) << file;
}

TEST(Names, AWindowsPathFindsItsFileOrIsToldWhyNot) {
  const Folder folder;
  folder.write("maps/new.r8", "abcd");
  const auto hash_with = [&](const std::string& path) {
    folder.write("r.toml", endless + "height = [{type = 'image', range = [0, 9], file = " + path + "}]");
    return folder.knoll("hash r.toml");
  };
  EXPECT_EQ(hash_with("'maps/new.r8'").code, 0);
  EXPECT_EQ(hash_with(R"('maps\new.r8')").out, hash_with("'maps/new.r8'").out);
  EXPECT_THAT(hash_with(R"("maps\new.r8")").err, HasSubstr("a backslash in double quotes starts an escape"));
}

}  // namespace
}  // namespace knoll::test
