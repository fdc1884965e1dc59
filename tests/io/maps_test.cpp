// Maps and masks as people download them, from the file to the world.

#include <arpa/inet.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <sstream>

#include "bake/bake.hpp"
#include "bake/read_glb.hpp"
#include "bake/store/inputs.hpp"
#include "base/exact.hpp"
#include "io/codecs/png.hpp"
#include "io/images/image_file.hpp"
#include "io/images/raster_file.hpp"
#include "io/loader/file_loader.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"
#include "world/persist/pack.hpp"
#include "world/query/queries.hpp"
#include "world/stages.hpp"

namespace knoll::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using Relief = std::function<double(double column, double row)>;

double slope(double column, double row) { return 2000 + 3 * column + 5 * row; }
double cone(double column, double row) { return 300 - 30 * std::hypot(column - 16, row - 16); }

template <class Sample>
Grid<Sample> drawn(std::size_t width, std::size_t rows, const std::vector<Relief>& channels) {
  Grid<Sample> grid(width, rows, channels.size());
  for (std::size_t i = 0; i < grid.values.size(); ++i) {
    const std::size_t row = i / grid.channels / width;
    grid.values[i] = static_cast<Sample>(
        channels[i % grid.channels](static_cast<double>(i / grid.channels % width), static_cast<double>(row)));
  }
  return grid;
}

Relief level(double number) {
  return [number](double, double) { return number; };
}

struct MapFile {
  std::string system = "EPSG:32611";
  DVec2 corner{500'000, 4'000'000};
  double cell = 30;
  std::size_t width = 33;
  std::size_t rows = 33;
  std::string type = "Float32";
  std::string band = {};  ///< More elements of the VRT's band.
};

struct DownloadedMaps : testing::Test {
  /// Writes NAME.vrt, which says what the numbers in NAME.asc mean.
  void write(const std::string& name, const Relief& relief, const MapFile& map = {}) const {
    folder.write(name + ".asc",
                 fmt::format("ncols {}\nnrows {}\nxllcorner 0\nyllcorner 0\ncellsize 30\n{:.4f}\n", map.width, map.rows,
                             fmt::join(drawn<float>(map.width, map.rows, {relief}).values, " ")));
    folder.write(
        name + ".vrt",
        fmt::format("<VRTDataset rasterXSize='{}' rasterYSize='{}'>{}<GeoTransform>{},{},0,{},0,{}</GeoTransform>"
                    "<VRTRasterBand dataType='{}' band='1'>{}<SimpleSource><SourceFilename relativeToVRT='1'>{}.asc"
                    "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>",
                    map.width, map.rows, map.system.empty() ? "" : "<SRS>" + map.system + "</SRS>", map.corner.x,
                    map.cell, map.corner.y, -map.cell, map.type, map.band, name));
  }
  void translate(const std::string& arguments) const {
    const Outcome outcome = folder.run("gdal_translate -q " + arguments);
    ASSERT_EQ(outcome.code, 0) << outcome.err;
  }
  static std::string image(const std::string& file, const std::string& keys = "") {
    return fmt::format("{{type = 'image', file = '{}'{}}},", file, keys);
  }
  static std::string region(const std::string& heights, const std::string& more = "") {
    return fmt::format("format = 1\nkind = 'region'\nheight = [{}]\n{}", heights, more);
  }
  static std::string masked(const std::string& heights, const std::string& mask) {
    return region(heights, "fields.m = [" + mask + "]");
  }
  [[nodiscard]] std::string said(const std::string& recipe) const { return all_text(faults_of(recipe, files)); }
  [[nodiscard]] World quiet(const std::string& recipe) const {
    World world = world_of(recipe, files);
    EXPECT_EQ(all_text(world.warnings()), "");
    return world;
  }
  static double height(const World& world, double x, double z) {
    Scratch scratch;
    return ground_at(world, std::array{DVec3(x, 0, z)}, scratch)[0].position.y;
  }
  static float mask(const World& world, double x, double z) {
    return sample_points(world.compiled().fields.at("m"), {{x}, {z}})[0];
  }

  Folder folder;
  Loader files = file_loader(folder / ".");
};

TEST_F(DownloadedMaps, AnAsciiGridHasItsCellsAndHeights) {
  write("a", slope);
  const World world = quiet(region(image("a.asc")));
  EXPECT_EQ(world.settings().spacing, 30);
  EXPECT_EQ(height(world, 960, 30), slope(32, 1));
}

TEST_F(DownloadedMaps, EveryFormatOfPictureServesAsHeightsAndAsATexture) {
  const Image picture =
      drawn<std::uint8_t>(16, 16, std::vector<Relief>(3, [](double x, double z) { return 9 * x + 2 * z; }));
  folder.write("a.png", must(encode_png(picture)));
  std::string tga("\0\0\2\0\0\0\0\0\0\0\0\0\x10\0\x10\0\x18\x20", 18);
  folder.write("a.tga", tga.append(picture.values.begin(), picture.values.end()));
  for (const std::string name : {"a.jpg", "a.bmp", "a.webp", "a.tif"}) translate("a.png " + name);
  for (const std::string name : {"a.png", "a.jpg", "a.bmp", "a.webp", "a.tif", "a.tga"}) {
    EXPECT_NEAR(height(quiet(region(image(name, ", range = [0, 255], smooth_steps = true"))), 10, 3), 96, 3) << name;
    EXPECT_NEAR(must(files.image(name)).at(10, 3), 96, 3) << name;
    const std::string bytes = contents(folder / name);
    EXPECT_EQ(must(decode_image(bytes)).values, must(files.image(name)).values) << name;
    EXPECT_FALSE(decode_image(bytes.substr(0, bytes.size() * 3 / 4))) << name;
  }
}

TEST_F(DownloadedMaps, TilesInAnyOrderMakeOneMapEvenIfTheyShareAnEdge) {
  for (const double start : {33, 32}) {
    write("west", slope);
    write("east", [=](double x, double z) { return slope(x + start, z); },
          {.corner = {500'000 + 30 * start, 4'000'000}});
    const World world = quiet(region(image("east.vrt") + image("west.vrt")));
    EXPECT_EQ(world.settings().size->x, 30 * (start + 32));
    for (const double column : {0, 32, 33, 64}) EXPECT_EQ(height(world, 30 * column, 60), slope(column, 2));
  }
  write("part", slope, {.width = 9, .rows = 9});
  EXPECT_THAT(said(region(image("west.vrt") + image("part.vrt"))), HasSubstr(R"(blend = "replace")"));
  write("far", slope, {.corner = {900'000, 4'000'000}});
  EXPECT_THAT(said(region(image("west.vrt") + image("far.vrt"))), HasSubstr("wholly off the first map"));
}

TEST_F(DownloadedMaps, AListOfTilesIsOneMapAsARegionOrAStampAndInAPack) {
  write("west", slope);
  write("east", [](double x, double z) { return slope(x + 33, z); }, {.corner = {500'990, 4'000'000}});
  const auto listed = [](const std::string& second, const std::string& keys = "") {
    return fmt::format("{{type = 'image', file = ['east.vrt', '{}']{}}}", second, keys);
  };
  const World world = quiet(region(listed("west.vrt")));
  EXPECT_EQ(world.settings().size->x, 65 * 30);
  const World stamp = quiet(endless + "height = [" + listed("west.vrt", ", position = [975, 480], softness = 0") + "]");
  for (const double column : {1, 32, 33, 64}) {
    EXPECT_EQ(height(world, 30 * column, 60), slope(column, 2));
    EXPECT_NEAR(height(stamp, 30 * column, 60), slope(column, 2), 0.01);
  }
  const Recipe recipe = must(Recipe::parse(region(listed("west.vrt")), "r.toml"));
  const Unpacked back = must(unpack(must(pack_world(recipe, files)).bytes, "p"));
  EXPECT_EQ(world_of(recipe.text(), back.loader).fingerprint(), world.fingerprint());
  InputFiles inputs;
  inputs.add_named_in(recipe, folder / ".");
  EXPECT_FALSE(inputs.check_not_input(folder / "west.asc"));

  folder.write("plain.png", must(encode_png(drawn<std::uint16_t>(33, 33, {slope}))));
  write("far", slope, {.corner = {1'500'000, 4'000'000}});
  write("bytes", level(9), {.type = "Byte"});
  EXPECT_THAT(said(region(listed("wets.vrt"))), AllOf(HasSubstr("image 'wets.vrt'"), HasSubstr("mean 'west.vrt'")));
  EXPECT_THAT(said(region(listed("plain.png"))), HasSubstr("'plain.png': it has no coordinates"));
  EXPECT_THAT(said(region(listed("far.vrt"))), HasSubstr("over the limit"));
  EXPECT_THAT(said(region(listed("bytes.vrt"))), HasSubstr("another type"));
}

TEST_F(DownloadedMaps, TilesAndMasksMeetAcrossLongitude180) {
  write("west", slope, {"EPSG:4326", {179.67, -16}, 0.01});
  write("east", [](double x, double z) { return slope(x + 33, z); }, {"EPSG:4326", {-180, -16}, 0.01});
  write("m", level(1), {"EPSG:4326", {-179.9, -16}, 0.01});
  for (const std::string& tiles :
       {image("west.vrt") + image("east.vrt"), std::string("{type = 'image', file = ['east.vrt', 'west.vrt']}")}) {
    const World world = quiet(masked(tiles, image("m.vrt")));
    const double cell = world.settings().spacing;
    EXPECT_NEAR(height(world, 65 * cell, 0), slope(65, 0), 0.01);
    EXPECT_EQ(std::pair(mask(world, 42 * cell, cell), mask(world, 44 * cell, cell)), std::pair(0.0F, 1.0F));
  }
}

TEST_F(DownloadedMaps, NetCdfHdfGeoPackageAndDescribedRawFilesAreMaps) {
  write("a", slope);
  for (const std::string options :
       {"b.nc", "-co FORMAT=NC4 c.nc", "d.gpkg", "g.bag", "-of HDF4Image e.hdf", "-of ENVI f.raw"}) {
    const std::size_t name = options.rfind(' ') + 1;
    translate(options.substr(0, name) + "a.vrt " + options.substr(name));
    const World world = quiet(region(image(options.substr(name))));
    EXPECT_EQ(world.settings().spacing, 30) << options;
    EXPECT_EQ(height(world, 960, 30), slope(32, 1)) << options;
  }
  const std::string whole = contents(folder / "c.nc");
  folder.write("cut.nc", whole.substr(0, whole.size() / 2));
  EXPECT_FALSE(read_raster(folder / "cut.nc"));
}

TEST_F(DownloadedMaps, OneOfAFilesGridsIsChosenByItsNameAndMayHoldDepths) {
  write("a", slope, {"EPSG:4326", {10, 0.165}, 0.01});
  const auto write_grids = [&](const std::string& second) {
    const std::string band =
        "<VRTRasterBand dataType='Float32' band='{}'><Metadata><MDI key='NETCDF_VARNAME'>{}</MDI>{}</Metadata>"
        "<ComplexSource><SourceFilename>a.asc</SourceFilename><ScaleOffset>{}</ScaleOffset></ComplexSource></"
        "VRTRasterBand>";
    folder.write("two.vrt",
                 "<VRTDataset rasterXSize='33' "
                 "rasterYSize='33'><SRS>EPSG:4326</SRS><GeoTransform>10,0.01,0,0.165,0,-0.01</GeoTransform>" +
                     fmt::format(fmt::runtime(band), 1, "depth", "<MDI key='positive'>down</MDI>", 0) +
                     fmt::format(fmt::runtime(band), 2, second, "", 7) + "</VRTDataset>");
    // GDAL puts each band's number after its name.
    translate("two.vrt numbered.nc");
    const Outcome renamed = folder.run(fmt::format(
        "gdalmdimtranslate -q -array name=depth1,dstname=depth -array name={0}2,dstname={0} numbered.nc two.nc",
        second));
    ASSERT_EQ(renamed.code, 0) << renamed.err;
  };
  write_grids("elevation");
  EXPECT_EQ(height(quiet(region(image("two.nc"))), 0, 0), 2007);
  EXPECT_EQ(height(quiet(region(image("two.nc:depth"))), 0, 0), -2000);
  EXPECT_THAT(files_of_raster(folder / "two.nc:depth"), testing::Contains(folder / "two.nc"));
  write_grids("error");
  for (const char* name : {"two.nc", "two.nc:dept"})
    EXPECT_THAT(said(region(image(name))), AllOf(HasSubstr("depth, error"), HasSubstr(R"("two.nc:depth")")));
}

TEST_F(DownloadedMaps, AnotherDatumIsShiftedAlikeWithAndWithoutProjsGrids) {
  const fs::path data = "/usr/share/proj";
  if (!fs::exists(data / "BETA2007.gsb")) GTEST_SKIP() << "PROJ's grid for Germany is not installed";
  fs::create_directory(folder / "bare");
  fs::create_symlink(data / "proj.db", folder / "bare/proj.db");
  write("a", level(0), {"EPSG:25832", {500'000, 5'500'000}});
  write("b", [](double x, double z) { return 30 * (x + z); }, {"EPSG:31467", {3'499'700, 5'502'100}, 30, 65, 65});
  const std::string text = region(image("a.vrt", ", amplitude = 1") + image("b.vrt", ", blend = 'replace'"));
  folder.write("r.toml", text);
  const Outcome bare = folder.run("PROJ_DATA=$PWD/bare PROJ_LIB=$PWD/bare " + program("knoll") + " hash r.toml");
  ASSERT_EQ(bare.code, 0) << bare.err;
  EXPECT_EQ(bare.out, folder.knoll("hash r.toml").out);
  // The datums are about 100 m apart, and GDAL's own answer uses the grid.
  DVec2 pixel(0);
  std::istringstream(folder.run("echo 500495 5499505 | gdaltransform -i -t_srs EPSG:25832 -output_xy b.vrt").out) >>
      pixel.x >> pixel.y;
  EXPECT_NEAR(height(world_of(text, files), 480, 480), 30 * (pixel.x + pixel.y - 1), 3);
}

TEST_F(DownloadedMaps, MarkersAreVoidsInAnyUnitOrScaleAndAreNotBlendedIntoTheGround) {
  const auto holed = [](double marker) -> Relief {
    return [=](double x, double z) { return std::hypot(x - 9, z - 9) < 3 ? marker : slope(x, z); };
  };
  const MapFile feet{.band = "<UnitType>ft</UnitType>"};
  write("a", holed(-9999), feet);
  EXPECT_NEAR(height(quiet(region(image("a.vrt"))), 270, 270), 0.3048 * slope(9, 9), 1);
  write("a", holed(1234), feet);
  EXPECT_NEAR(height(quiet(region(image("a.vrt", ", nodata = 1234"))), 270, 270), 0.3048 * slope(9, 9), 1);
  write("a", holed(65535), {.type = "UInt16", .band = "<Scale>0.1</Scale>"});
  EXPECT_NEAR(height(quiet(region(image("a.vrt"))), 270, 270), 0.1 * slope(9, 9), 1);
  write("a", holed(-9999));
  const Raster turned = must(read_raster(folder / "a.vrt", {.system = "EPSG:32612"}));
  for (const float own : std::get<Grid<float>>(turned.samples).values) EXPECT_FALSE(own < 2000) << own;
}

TEST_F(DownloadedMaps, BytesThatNameTheirUnitAreHeights) {
  write("a", [](double x, double) { return 3 + x; }, {.type = "Byte", .band = "<UnitType>m</UnitType>"});
  EXPECT_EQ(height(quiet(region(image("a.vrt"))), 300, 0), 13);
}

TEST_F(DownloadedMaps, ASeaThatIsBlackGetsAFloorAndTheLandKeepsItsRange) {
  const Relief island = [](double x, double z) { return std::max(cone(x, z), 0.0); };
  folder.write("a.png", must(encode_png(drawn<std::uint16_t>(33, 33, {island}))));
  write("a", [&](double x, double z) { return island(x, z) / 300; }, {.system = "", .cell = 1});
  for (const std::string& layer : {image("a.png", ", range = [100, 131170]"), image("a.vrt", ", range = [100, 700]")}) {
    const World world = quiet(region(layer, "sea_level = 100"));
    EXPECT_NEAR(height(world, 6, 16), 98, 0.01) << layer;
    EXPECT_NEAR(height(world, 0, 0), 70, 0.01) << layer;
    EXPECT_NEAR(height(world, 16, 16), 700, 0.01) << layer;
    EXPECT_EQ(height(quiet(region(layer, "sea_level = 105")), 0, 0), 100) << layer;
  }
}

TEST_F(DownloadedMaps, ASpacingThatShrinksAMapIsNamedWithTheSizeThatKeepsIt) {
  write("a", slope);
  EXPECT_THAT(said(region(image("a.vrt"), "spacing = 5")),
              AllOf(HasSubstr("6 times too steep"), HasSubstr("size = [960, 960]")));
  EXPECT_EQ(said(region(image("a.vrt"), "spacing = 5\nsize = [960, 960]")), "");
  EXPECT_EQ(said(region(image("a.vrt", ", amplitude = 0.2"), "spacing = 5")), "");
}

TEST_F(DownloadedMaps, AMaskOfOneBurntNumberIsWhiteAndAFaintOrEmptyOneIsNamed) {
  write("a", slope);
  const Relief half = [](double x, double) { return x < 8 ? 100 : 0; };
  write("m", half, {.type = "Byte", .band = "<NoDataValue>0</NoDataValue>"});
  EXPECT_EQ(mask(quiet(masked(image("a.vrt"), image("m.vrt"))), 90, 90), 1);
  write("m", half, {.type = "Byte"});
  EXPECT_THAT(said(masked(image("a.vrt"), image("m.vrt"))), HasSubstr("range = [0, 2.55]"));
  EXPECT_NEAR(mask(quiet(masked(image("a.vrt"), image("m.vrt", ", range = [0, 2.55]"))), 0, 90), 1, 0.01);
  EXPECT_THAT(said(masked(image("a.vrt"), image("m.vrt", ", class = 41"))),
              HasSubstr("no pixel of 'm.vrt' has the class 41"));
}

TEST_F(DownloadedMaps, DamagedTextAndFilesOfOtherKindsGetAdviceForWhatTheyAre) {
  const std::string header = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\n";
  for (const auto& [name, bytes, words] : std::vector<std::array<std::string, 3>>{
           {"a.asc", header + "1 2\n3 n/a\n", "line 7 has a word in place of a number: 'n/a'"},
           {"b.asc", header + "1 2 3\n4 5 6\n", "'ncols'"},
           {"c.txt", header + "1 2\n", "truncated"},
           {"d.laz", "LASF1234", "point cloud"},
           {"e.shp", std::string("\0\0\x27\x0A\0\0\0\0", 8), "gdal_rasterize"},
           {"f.psd", "8BPS1234", "Photoshop"}}) {
    folder.write(name, bytes);
    EXPECT_THAT(said(region(image(name))), AllOf(HasSubstr(words), testing::Not(HasSubstr("bare samples"))));
  }
}

TEST_F(DownloadedMaps, RoughnessReachesTheBakedGround) {
  folder.write("polish.png", must(encode_png(drawn<std::uint8_t>(2, 2, {level(51)}))));
  const std::string materials =
      "\nmaterials = [{roughness_map = 'polish.png'}, {min_altitude = 2100, altitude_blend = 0}]";
  write("a", slope);
  must(bake(world_of(region(image("a.vrt"), materials), files), {.folder = folder / "flat"}));
  const Image map = must(read_image(folder / "flat/roughness.png"));
  EXPECT_THAT((std::array{map.at(0, 0), map.at(32, 32)}), testing::ElementsAre(51, 255));
  const tinygltf::Model flat = read_glb(folder / "flat/world.glb");
  const tinygltf::Texture& texture = flat.textures.at(
      static_cast<std::size_t>(flat.materials.at(0).pbrMetallicRoughness.metallicRoughnessTexture.index));
  const std::vector<unsigned char>& pixels = flat.images.at(static_cast<std::size_t>(texture.source)).image;
  EXPECT_THAT((std::array{pixels.at(1), pixels.at(pixels.size() - 3)}), testing::ElementsAre(51, 255));

  must(bake(
      world_of(
          "format = 2\nkind = 'volume'\nsize = [16, 16, 16]\ndensity = [{type = 'ellipsoid', size = [10, 10, 10]}]" +
              materials,
          files),
      {.folder = folder / "solid"}));
  EXPECT_NEAR(read_glb(folder / "solid/world.glb").materials.at(0).pbrMetallicRoughness.roughnessFactor, 0.2, 1e-6);
}

TEST_F(DownloadedMaps, UnitsScalesAndDepthsBecomeMetresUpward) {
  constexpr double foot = 1200.0 / 3937;
  write("a", slope, {.system = "EPSG:2260+6360"});
  translate("a.vrt feet.tif");
  const World feet = quiet(region(image("feet.tif")));
  EXPECT_EQ(feet.settings().spacing, 30 * foot);
  EXPECT_NEAR(height(feet, 0, 0), 2000 * foot, 1e-3);
  write("a", slope, {.band = "<UnitType>Foot_US</UnitType>"});
  EXPECT_NEAR(height(quiet(region(image("a.vrt"))), 0, 0), 2000 * foot, 1e-3);
  EXPECT_NEAR(height(quiet(region(image("a.vrt", ", unit = 'centimetres'"))), 0, 0), 20, 1e-3);
  write("a", slope, {.system = "EPSG:2260"});
  EXPECT_THAT(said(region(image("a.vrt"))), HasSubstr(R"(add unit = "feet")"));
  EXPECT_NEAR(height(quiet(region(image("a.vrt", ", unit = 'feet'"))), 0, 0), 609.6, 1e-3);
  write("a", slope, {.system = "EPSG:32611+5703", .type = "Int16", .band = "<Scale>0.5</Scale><Offset>7</Offset>"});
  translate("a.vrt scaled.tif");
  EXPECT_EQ(height(quiet(region(image("scaled.tif"))), 0, 0), 1007);
  write("a", slope, {.system = "EPSG:32611+5715"});
  translate("a.vrt depths.tif");
  EXPECT_EQ(height(quiet(region(image("depths.tif"))), 0, 0), -2000);
}

TEST_F(DownloadedMaps, DegreesAreThoseOfTheMapsOwnPlanet) {
  write("a", slope, {.system = "+proj=longlat +R=1737400", .corner = {10, 0.165}, .cell = 0.01});
  EXPECT_NEAR(quiet(region(image("a.vrt"))).settings().spacing, 303.23, 0.01);
  write("a", slope, {.corner = {10, 0.165}, .cell = 0.01});
  translate("-a_srs EPSG:4326 -co GEOTIFF_KEYS_FLAVOR=ESRI_PE a.vrt esri.tif");
  EXPECT_NEAR(quiet(region(image("esri.tif"))).settings().spacing, 1113.19, 0.01);
  write("a", slope, {.system = "", .corner = {10, 46}, .cell = 1.0 / 1200});
  EXPECT_THAT(said(region(image("a.vrt"))), AllOf(HasSubstr("taken as degrees"), HasSubstr("'spacing'")));
  EXPECT_EQ(said(region(image("a.vrt"), "spacing = 90")), "");
}

TEST_F(DownloadedMaps, SizesAndPlacesAgreeWithGdalInManyCoordinateSystems) {
  for (const MapFile& map : std::vector<MapFile>{{},
                                                 {"EPSG:2260", {600'000, 1'500'000}, 100},
                                                 {"EPSG:2193", {1'750'000, 5'430'000}},
                                                 {"EPSG:27700", {216'000, 771'000}},
                                                 {"EPSG:3035", {4'100'000, 2'600'000}},
                                                 {"EPSG:3857", {1'000'000, 8'400'000}},
                                                 {"ESRI:54004", {1'000'000, 8'400'000}},
                                                 {"ESRI:102100", {1'000'000, -6'000'000}},
                                                 {"EPSG:3413", {-600'000, -1'800'000}},
                                                 {"EPSG:4087", {1'000'000, 6'000'000}},
                                                 {"EPSG:4269", {-110, 45}, 0.0005}}) {
    SCOPED_TRACE(map.system);
    write("a", slope, map);
    const Outcome outcome = folder.run(
        R"(printf '0.5 16.5\n32.5 16.5\n16.5 0.5\n16.5 32.5\n' | gdaltransform -t_srs EPSG:4326 -output_xy a.vrt)");
    std::array<DVec2, 4> degrees{};
    std::istringstream text(outcome.out);
    for (DVec2& point : degrees) ASSERT_TRUE(text >> point.x >> point.y) << outcome.err;
    const auto metres = [&](std::size_t i) {
      return 6'371'000 *
             length(direction_at(degrees[i].x, degrees[i].y) - direction_at(degrees[i + 1].x, degrees[i + 1].y));
    };
    // The mask is in degrees, and each of its pixels holds its own column and row.
    const DVec2 corner = degrees[0] + DVec2(-0.05, 0.05);
    write("m", [](double x, double z) { return x + 2 * z; }, {"EPSG:4326", corner, 0.001, 100, 100});
    const World world = world_of(masked(image("a.vrt"), image("m.vrt")), files);
    const DVec2 size = DVec2(32) * *must(read_raster(folder / "a.vrt")).cell;
    EXPECT_NEAR(size.x / metres(0), 1, 0.01);
    EXPECT_NEAR(size.y / metres(2), 1, 0.01);
    const DVec2 own(world.settings().size->x, world.settings().size->z);
    for (const auto& [index, share] :
         {std::pair(0U, DVec2(0, 0.5)), std::pair(1U, DVec2(1, 0.5)), std::pair(3U, DVec2(0.5, 1))}) {
      const DVec2 pixel = (degrees[index] - corner) / DVec2(0.001, -0.001) - 0.5;
      EXPECT_NEAR(mask(world, share.x * own.x, share.y * own.y), pixel.x + 2 * pixel.y, 0.1);
    }
  }
}

TEST_F(DownloadedMaps, APlanetsMapLiesAtItsOwnLongitudesAndLatitudes) {
  constexpr double metres_in_a_degree = 1737400 * pi / 180;
  for (const MapFile& map : std::vector<MapFile>{
           {"EPSG:4326", {0, 90}, 4, 90, 45},
           {"EPSG:4326", {-180, 62}, 4, 90, 31},
           {"EPSG:4326", {20, 62}, 4, 12, 12},
           {"+proj=eqc +R=1737400", DVec2(20, 62) * metres_in_a_degree, 4 * metres_in_a_degree, 12, 12}}) {
    const DVec2 corner = map.corner * (4 / map.cell);
    write(
        "a",
        [&](double x, double z) {
          return 50 * std::exp(-std::pow(std::hypot(corner.x + 4 * x + 2 - 42, corner.y - 4 * z - 2 - 40), 2) / 100);
        },
        map);
    const World world = quiet(planet + "height = [{type = 'constant'}]\nfields.m = [" + image("a.vrt") + "]");
    const auto at = [&](double longitude, double latitude) {
      const DVec3 point = direction_at(longitude, latitude) * 600.0;
      return sample_points(world.compiled().fields.at("m"), {{point.x}, {point.y}, {point.z}})[0];
    };
    EXPECT_NEAR(at(42, 40), 50, 0.1) << map.corner.x;
    EXPECT_NEAR(at(-138, 40), 0, 0.1) << map.corner.x;
  }
}

TEST_F(DownloadedMaps, ASeaOfVoidsOrZerosIsWaterButAHoleInHighGroundIsNot) {
  const MapFile with_voids{.band = "<NoDataValue>-9999</NoDataValue>"};
  for (const double sea : {-9999, 0}) {
    write("a", [=](double x, double z) { return cone(x, z) > 5 ? cone(x, z) : sea; }, with_voids);
    const World world = quiet(region(image("a.vrt"), "sea_level = 0"));
    EXPECT_LT(height(world, 0, 0), -10);
    EXPECT_LT(height(world, 180, 480), -1);
    EXPECT_EQ(height(world, 210, 480), 30);
  }
  write("a", [](double x, double z) { return x + z < 5 ? -9999 : slope(x, z); }, with_voids);
  EXPECT_GT(height(quiet(region(image("a.vrt"), "sea_level = 0")), 0, 0), 1900);
}

TEST_F(DownloadedMaps, UndeclaredMarkersAreVoidsAndDoubtfulOnesAreNamed) {
  for (const double marker : {32767, -9999, -999, 65535, -88888}) {
    write("a", [=](double x, double z) { return std::hypot(x - 9, z - 9) < 3 ? marker : slope(x, z); });
    EXPECT_NEAR(height(quiet(region(image("a.vrt"))), 270, 270), slope(9, 9), 1) << marker;
  }
  write("a", [](double x, double z) { return x + z < 7 ? 0 : slope(x, z); });
  EXPECT_THAT(said(region(image("a.vrt"))), HasSubstr("add nodata = 0"));
  EXPECT_EQ(said(region(image("a.vrt", ", nodata = 0"))), "");
  write("a", [](double x, double z) { return x == 16 && z == 16 ? 900 : x; });
  EXPECT_THAT(said(region(image("a.vrt"))), HasSubstr("add nodata = 900"));
}

TEST_F(DownloadedMaps, ColoursAndStripesAreNamedWithTheirKeys) {
  folder.write("a.png", must(encode_png(drawn<std::uint8_t>(9, 9, {level(135), level(200), level(9)}))));
  EXPECT_THAT(said(region(image("a.png", ", range = [0, 9]"))), AllOf(HasSubstr("encoding"), HasSubstr("'channel'")));
  const Relief waves = [](double x, double z) { return 30'000 + 20'000 * std::sin(x / 25) * std::cos(z / 8); };
  const auto said_of_raw = [&](const Grid<std::uint16_t>& grid) {
    folder.write("a.r16", {reinterpret_cast<const char*>(grid.values.data()), 2 * grid.values.size()});
    return said(region(image("a.r16", ", range = [0, 9]")));
  };
  EXPECT_THAT(said_of_raw(drawn<std::uint16_t>(128, 32, {waves})), HasSubstr("columns = 128"));
  EXPECT_THAT(said_of_raw(drawn<std::uint16_t>(33, 33, {waves, waves, waves, level(65535)})), HasSubstr("4 channels"));
  EXPECT_EQ(said_of_raw(drawn<std::uint16_t>(64, 64, {waves})), "");
}

TEST_F(DownloadedMaps, FloatsALittleOutsideZeroToOneKeepTheirRange) {
  write("a", [](double x, double) { return 0.3 * x / 32 - 0.0001; });
  EXPECT_NEAR(height(quiet(region(image("a.vrt", ", range = [0, 1000]"))), 960, 0), 300, 0.2);
}

TEST_F(DownloadedMaps, TransparentHeightsAreVoids) {
  folder.write("a.png", must(encode_png(drawn<std::uint16_t>(9, 9,
                                                             {[](double x, double) { return x == 4 ? 0 : 1000 + x; },
                                                              [](double x, double) { return x == 4 ? 0 : 65535; }}))));
  EXPECT_NEAR(height(quiet(region(image("a.png", ", range = [0, 65535]"))), 4, 4), 1004, 0.5);
}

TEST_F(DownloadedMaps, MasksFromAGisOrAPaintProgramAreOneWhereTheyAreMarked) {
  const auto marks = [](double yes, double no) -> Relief { return [=](double x, double) { return x < 8 ? yes : no; }; };
  write("a", slope);
  write("voids", marks(1, -9999), {.band = "<NoDataValue>-9999</NoDataValue>"});
  write("bytes", marks(1, 0), {.type = "Byte"});
  write("floats", marks(255, 0));
  write("corner", level(255), {.width = 8, .rows = 20, .type = "Byte"});
  write("cover", marks(2, 1),
        {.type = "Byte",
         .band = "<ColorInterp>Palette</ColorInterp><ColorTable><Entry c1='0' c2='0' c3='0'/><Entry c1='9' c2='99' "
                 "c3='200'/><Entry c1='40' c2='30' c3='30'/></ColorTable>"});
  for (const int shade : {0, 255})
    folder.write(fmt::format("{}.png", shade),
                 must(encode_png(drawn<std::uint8_t>(33, 33, {level(shade), marks(255, 0)}))));
  for (const std::string& layer : {image("voids.vrt"), image("bytes.vrt"), image("floats.vrt"), image("corner.vrt"),
                                   image("cover.vrt", ", class = 2"), image("0.png"), image("255.png")}) {
    const World world = quiet(masked(image("a.vrt"), layer));
    EXPECT_EQ(mask(world, 210, 300), 1) << layer;
    EXPECT_EQ(mask(world, 240, 300), 0) << layer;
  }
}

TEST_F(DownloadedMaps, ABakesHeightsKeepTheirCellsAndTheSourcesCoordinates) {
  write("a", slope);
  const auto baked = [&](const std::string& recipe, const std::string& name) {
    must(bake(world_of(recipe, files), {.folder = folder / name, .only = {"height"}}));
    return must(read_raster(folder / name / "height.tif"));
  };
  EXPECT_EQ(baked(region(image("a.vrt")), "real").cell, DVec2(30));
  EXPECT_THAT(folder.run("gdalinfo real/height.tif").out,
              AllOf(HasSubstr("UTM zone 11N"), HasSubstr("Origin = (500000.0000"), HasSubstr(",4000000.0000")));
  EXPECT_EQ(baked(region(image("a.vrt"), "spacing = 5"), "shrunk").cell, DVec2(5));
  EXPECT_EQ(baked(region("{type = 'constant'}", "size = [1, 1]\nspacing = 0.015625"), "made").cell, DVec2(0.015625));
}

TEST_F(DownloadedMaps, SideFilesAreReadPackedAndNeverReplaced) {
  folder.write("a.png", must(encode_png(drawn<std::uint16_t>(33, 33, {slope}))));
  folder.write("a.pgw", "30\n0\n0\n-30\n500015\n3999985\n");
  write("east", slope, {.corner = {500'990, 4'000'000}});
  write("m", level(1), {"EPSG:4326", {-117, 36.14}, 0.0001});
  const std::string text = masked(image("a.png") + image("east.vrt"), image("m.vrt"));
  const Recipe recipe = must(Recipe::parse(text, "r.toml"));
  const Unpacked back = must(unpack(must(pack_world(recipe, files)).bytes, "p"));
  const World world = quiet(text);
  EXPECT_EQ(world.settings().size->x, 65 * 30);
  EXPECT_EQ(world_of(text, back.loader).fingerprint(), world.fingerprint());
  write("m", level(1), {"EPSG:4326", {-117, 36.141}, 0.0001});
  EXPECT_NE(world_of(text, files).fingerprint(), world.fingerprint());
  InputFiles inputs;
  inputs.add_named_in(recipe, folder / ".");
  for (const char* name : {"a.pgw", "east.asc"}) EXPECT_FALSE(inputs.check_not_input(folder / name)) << name;
}

TEST_F(DownloadedMaps, NoFileOpensTheNetworkOrRunsCode) {
  const int server = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_port = 0, .sin_addr = {htonl(INADDR_LOOPBACK)}, .sin_zero = {}};
  socklen_t size = sizeof address;
  auto* const plain = reinterpret_cast<sockaddr*>(&address);
  ASSERT_TRUE(bind(server, plain, size) == 0 && listen(server, 16) == 0 && getsockname(server, plain, &size) == 0);
  const std::string url = fmt::format("http://127.0.0.1:{}/a.tif", ntohs(address.sin_port));
  const auto vrt = [](const std::string& band) {
    return "<VRTDataset rasterXSize='2' rasterYSize='2'><VRTRasterBand dataType='Byte' band='1'" + band +
           "</VRTRasterBand></VRTDataset>";
  };
  for (const std::string& source :
       {url, "/vsicurl/" + url, "/vsicurl?url=" + url, "/vsicurl_streaming/" + url, "/vsizip//vsicurl/" + url,
        "WMS:" + url, "NETCDF:\"" + url + "\":z", "netcdf:" + url + ":z", "HDF5:\"" + url + "\"://z",
        "GPKG:/vsicurl/" + url + ":z"}) {
    folder.write("a.tif", vrt("><SimpleSource><SourceFilename>" + source + "</SourceFilename></SimpleSource>"));
    EXPECT_FALSE(read_raster(folder / "a.tif")) << source;
  }
  folder.write("a.xml", "<GDAL_WMS><Service name='TMS'><ServerUrl>" + url + "</ServerUrl></Service></GDAL_WMS>");
  EXPECT_FALSE(read_raster(folder / "a.xml"));
  EXPECT_EQ(accept(server, nullptr, nullptr), -1);
  close(server);

  folder.write(
      "a.vrt",
      vrt(" subClass='VRTDerivedRasterBand'><PixelFunctionType>f</PixelFunctionType><PixelFunctionLanguage>Python"
          "</PixelFunctionLanguage><PixelFunctionCode>open('ran', 'w')</PixelFunctionCode>"));
  folder.write("r.toml", region(image("a.vrt")));
  EXPECT_EQ(folder.run("GDAL_VRT_ENABLE_PYTHON=YES " + program("knoll") + " hash r.toml").code, 1);
  EXPECT_FALSE(fs::exists(folder / "ran"));
}

TEST_F(DownloadedMaps, OneFileOfATextureSetBringsTheRestIntoPacksAndBakes) {
  const auto paint = [&](const std::string& name, double red, double green) {
    folder.write(name, must(encode_png(drawn<std::uint8_t>(4, 4, {level(red), level(green), level(250)}))));
  };
  paint("Rock053_1K-PNG_Color.png", 1, 1);
  paint("Rock053_1K-PNG_NormalDX.png", 128, 55);
  paint("Rock053_1K-PNG_AmbientOcclusion.png", 30, 30);
  paint("Rock053_1K-PNG_Roughness.png", 40, 40);
  paint("Rock053_2K-PNG_NormalGL.png", 9, 9);
  paint("rough_wall_diff_1k.png", 1, 1);
  paint("rough_wall_nor_gl_1k.png", 128, 200);
  paint("rough_wall_arm_1k.png", 30, 40);
  const std::string text = region("{type = 'constant'}",
                                  "size = [32, 32]\nmaterials = [{color_map = 'Rock053_1K-PNG_Color.png'}, {normal_map "
                                  "= 'rough_wall_nor_gl_1k.png'}]");
  const Recipe recipe = must(Recipe::parse(text, "r.toml"));
  for (const Loader& loader : {files, must(unpack(must(pack_world(recipe, files)).bytes, "p")).loader}) {
    for (const Material& material : world_of(text, loader).materials()) {
      const TextureSet& set = *material.textures;
      EXPECT_THAT(
          (std::array{set.color.at(0, 0), set.normal.at(0, 0, 1), set.occlusion.at(0, 0), set.roughness.at(0, 0)}),
          testing::ElementsAre(1, 200, 30, 40));
    }
  }
  InputFiles inputs;
  inputs.add_named_in(recipe, folder / ".");
  EXPECT_FALSE(inputs.check_not_input(folder / "rough_wall_arm_1k.png"));

  folder.write("r.toml", text);
  for (const std::string engine : {"godot", "unity", "unreal"})
    ASSERT_EQ(folder.knoll(fmt::format("bake r.toml --target {0} -o {0}", engine)).code, 0);
  const auto layer = [&](const std::string& engine, const std::string& ending) {
    const std::string within = fmt::format("{0}/{0}/layers", engine);
    const std::vector<std::string> names = folder.names(within);
    const auto name = std::ranges::find_if(names, [&](const std::string& own) { return own.ends_with(ending); });
    return must(read_image(folder / within / (name == names.end() ? ending : *name)));
  };
  EXPECT_EQ(layer("godot", "_normal.png").at(0, 0, 3), 40);
  EXPECT_EQ(layer("unreal", "_roughness.png").at(0, 0), 40);
  const Image unity = layer("unity", "_mask.png");
  EXPECT_THAT((std::array{unity.at(0, 0, 0), unity.at(0, 0, 1), unity.at(0, 0, 3)}),
              testing::ElementsAre(0, 30, 255 - 40));

  const std::string told = endless +
                           "height = [{type = 'constant'}]\nmaterials = [{normal_map = 'rough_wall_nor_gl_1k.png', "
                           "normal_style = 'directx'}]";
  EXPECT_EQ(world_of(told, files).materials()[0].textures->normal.at(0, 0, 1), 55);
}

TEST_F(DownloadedMaps, PavingWithoutVariationIsStraightAndPolishedGroundShines) {
  folder.write("stripes.png",
               must(encode_png(drawn<std::uint8_t>(32, 32, {[](double x, double) { return x < 16 ? 30 : 220; }}))));
  folder.write("polish.png", must(encode_png(drawn<std::uint8_t>(2, 2, {level(90)}))));
  const auto recipe = [](const std::string& keys) {
    return region(
        "{type = 'constant'}",
        "size = [64, 64]\nmaterials = [{color_map = 'stripes.png', far_scale = 16, variation = 0" + keys + "}]");
  };
  must(bake(world_of(recipe(""), files), {.folder = folder / "out", .only = {"color"}}));
  const Image color = must(read_image(folder / "out/color.png"));
  for (std::size_t i = 0; i < color.width; ++i) EXPECT_EQ(color.at(i, 60), color.at(i, 3)) << i;
  EXPECT_NE(color.at(4, 3), color.at(12, 3));

  const auto brightness = [&](const std::string& keys) {
    folder.write("r.toml", recipe(keys) + "\nlook = {sun_elevation = 85, quality = 'mobile'}");
    const Outcome outcome = folder.knoll("render r.toml --view top --size 32x32 -o a.png");
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    const Image picture = must(read_image(folder / "a.png"));
    return mean({picture.values.begin(), picture.values.end()});
  };
  EXPECT_GT(brightness(", roughness_map = 'polish.png'"), brightness("") + 3);
}

}  // namespace
}  // namespace knoll::test
