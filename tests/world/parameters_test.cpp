// Tests that go through every declared parameter, on the recipes in tests/recipes.

#include <map>
#include <set>

#include "recipe/literal.hpp"
#include "support/rasters.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

using Visitor = std::function<void(const Param&, const Path&)>;

void visit_values(const Params& params, const Path& path, const Visitor& visit) {
  for (const Param& param : params) {
    const Path own = path / param.key;
    if (param.is_appearance) continue;
    if (param.get) visit(param, own);
    if (param.members) visit_values(param.members(), own, visit);
    for (std::size_t i = 0; param.items.size && i < param.items.size(); ++i)
      visit_values(param.items.item(i), own / i, visit);
    for (const std::string& name : param.names ? param.names() : std::vector<std::string>())
      visit_values({param.by_name(name)}, own, visit);
  }
}

/// Tells declarations apart, wherever they are used.
std::string identity(const Param& param) { return std::string(param.key) + ": " + std::string(param.summary); }

/// Calls `visit` for each parameter of each recipe.
void for_each_use(const std::function<void(const Recipe&, const Param&, const Path&)>& visit) {
  const std::set<fs::path> files{fs::directory_iterator(source_path("tests/recipes")), {}};
  for (const fs::path& file : files) {
    if (file.extension() != ".toml") continue;
    const Recipe recipe = must(Recipe::parse(contents(file), file.string()));
    Diagnostics faults;
    Settings settings = recipe.read(faults);
    visit_values(describe(settings), {}, [&](const Param& param, const Path& path) { visit(recipe, param, path); });
  }
}

Result<World> changed(Recipe recipe, const Path& path, const Value& value) {
  return recipe.set(path, literal(value)).and_then([&] { return World::compile(recipe, made_up_files()); });
}

/// The parameter's value with each number in it put through `change`; other types get an unusual value.
Value altered(const Param& param, const std::function<double(double)>& change) {
  const Value now = param.get();
  const auto or_else = [&]<class T>(const T& usual) {
    return std::holds_alternative<T>(now) ? std::get<T>(now) : usual;
  };
  // These take only some of the values of their types.
  const std::map<std::string_view, Value> particular{{"rule", std::string("B4-8/S4-8")}, {"layout", std::string("?-t")},
                                                     {"grid", std::string(".")},         {"on", std::string("open")},
                                                     {"type", std::string("grove")},     {"players", 1},
                                                     {"start", Axes{0, 0, 1}},           {"tile", Axes{2, 0, 0}}};
  if (const auto found = particular.find(param.key); found != particular.end() && found->second.index() == now.index())
    return found->second;
  switch (param.type) {
    case ParamType::flag:
      return !or_else(false);
    case ParamType::integer:
      return static_cast<int>(std::ceil(change(or_else(1))));
    case ParamType::number:
      return change(or_else(77.0));
    case ParamType::choice:
      return param.choices[or_else(std::string()) == param.choices.back() ? 0 : param.choices.size() - 1];
    case ParamType::range:
      return Range{std::min(or_else(Range{}).low, change(or_else(Range{}).high)),
                   std::max(or_else(Range{}).low, change(or_else(Range{}).high))};
    case ParamType::axes:
      return Axes{change(or_else(Axes{}).x), or_else(Axes{}).y, change(or_else(Axes{}).z)};
    case ParamType::input:
      return Input{change(or_else(Input{}).number)};
    case ParamType::level:
      return Level{change(or_else(Level{}).amount)};
    case ParamType::curve:
      return CurvePoints{{-1, 0}, {1, change(1)}};
    case ParamType::places:
      return Places{{change(1), change(2)}};
    case ParamType::names:
      return Names{"rock"};
    default:
      return std::string("other");
  }
}

TEST(Parameters, EachOneThatIsNotAppearanceCanChangeTheHash) {
  std::map<std::string, bool> matters;
  std::map<std::string, std::uint64_t> usual;
  for_each_use([&](const Recipe& recipe, const Param& param, const Path& path) {
    if (matters[identity(param)]) return;
    if (!usual.contains(recipe.text())) usual[recipe.text()] = must(world_of(recipe.text(), made_up_files()).hash());
    const Result<World> world = changed(recipe, path, altered(param, [&](double value) {
                                          const double more = value * 1.2 + 0.1;
                                          return more <= param.hard.high ? more : 0.7 * value;
                                        }));
    matters[identity(param)] = world && must(world->hash()) != usual[recipe.text()];
  });
  Settings blank;
  const Params top = describe(blank);
  const ListAccess& layers = find_param(top, "height")->items;
  for (std::size_t type = 0; type < layers.variants.size(); ++type) {
    for (const Param& param : layers.append(type))
      EXPECT_TRUE(!param.get || matters.contains(identity(param))) << "no recipe uses " << identity(param);
  }
  for (const std::string_view fixed : {"format", "kind"}) matters.erase(identity(*find_param(top, fixed)));
  for (const auto& [name, changes] : matters) EXPECT_TRUE(changes) << name;
}

TEST(Parameters, AtTheirLimitsGiveFiniteGroundOrAnError) {
  std::set<std::string> done;
  for_each_use([&](const Recipe& recipe, const Param& param, const Path& path) {
    if (!done.insert(identity(param) + std::to_string(recipe.text().size())).second) return;
    for (const double limit : {param.hard.low, param.hard.high}) {
      const Result<World> world = changed(recipe, path, altered(param, [&](double) { return limit; }));
      if (!world) continue;
      const Chunk chunk = chunk_of(*world, world->domain().witnesses().back());
      for (std::size_t i = 0; i < chunk.heights.values.size(); ++i) {
        ASSERT_TRUE(std::isfinite(length(DVec3(chunk.ground.positions[i])))) << path.text() << " = " << limit;
        ASSERT_NEAR(length(chunk.ground.normals[i]), 1, 1e-4) << path.text() << " = " << limit;
      }
    }
  });
  EXPECT_GT(done.size(), 60U);
}

TEST(Parameters, TheGeneratedPagesAreUpToDate) {
  EXPECT_TRUE(contents(source_path("docs/recipe.md")) == recipe_reference()) << "run scripts/update-docs";
  EXPECT_TRUE(contents(source_path("docs/recipe.schema.json")) == recipe_schema()) << "run scripts/update-docs";
}

TEST(Parameters, AnOutsideValidatorAgreesWithTheSchema) {
  const Folder folder;
  folder.write("schema.json", recipe_schema());
  for (const std::string place : {"presets", "tests/recipes"}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(source_path(place))) {
      const fs::path& file = entry.path();
      if (file.extension() != ".toml") continue;
      const Outcome outcome = folder.node("check-schema.js", "schema.json '" + file.string() + "'");
      EXPECT_EQ(outcome.code, 0) << file << outcome.err;
    }
  }
  for (const std::string layer : {"type = 'noise', octaves = 39", "type = 'terrace', octaves = 3", "scale = 1"}) {
    folder.write("bad.toml", std::string(endless).append("height = [{").append(layer).append("}]"));
    EXPECT_EQ(folder.node("check-schema.js", "schema.json bad.toml").code, 1) << layer;
  }
}

}  // namespace
}  // namespace knoll::test
