// Elevation files, made here or by GDAL, and public ones.

#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "bake/bake.hpp"
#include "io/codecs/exr.hpp"
#include "io/codecs/png.hpp"
#include "io/images/raster_file.hpp"
#include "io/loader/file_loader.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

/// The first channel.
std::vector<float> numbers(const Raster& raster) {
  std::vector<float> values(raster.width() * raster.rows());
  std::visit(
      [&](const auto& grid) {
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = grid.values[i * grid.channels];
      },
      raster.samples);
  return values;
}

std::string refusal(const Folder& folder, const std::string& name, std::string_view bytes,
                    const RasterHints& hints = {}) {
  folder.write(name, bytes);
  const Result<Raster> raster = read_raster(folder / name, hints);
  return raster ? "accepted" : all_text(raster.error());
}

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// A folder with `in.asc`: 45 x 37 heights from 1 to 127, in cells of 30 units. The north-west one is 1.
struct Gdal : testing::Test {
  void SetUp() override {
    if (folder.run("command -v gdal_translate").code != 0) GTEST_SKIP() << "GDAL is not here";
    std::string text = "ncols 45\nnrows 37\nxllcorner 400000\nyllcorner 3800000\ncellsize 30\n";
    for (std::size_t i = 0; i < heights.size(); ++i) {
      heights[i] = static_cast<float>(1 + (i % 45 * 2 + i / 45 * 5) % 127);
      text += std::to_string(static_cast<int>(heights[i])) + " ";
    }
    folder.write("in.asc", text);
  }
  Raster translated(const std::string& options, const std::string& name = "out.tif") const {
    const Outcome outcome = folder.run("gdal_translate -q " + options + " in.asc " + name);
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    return must(read_raster(folder / name));
  }

  Folder folder;
  std::vector<float> heights = std::vector<float>(std::size_t{45} * 37);
};

TEST_F(Gdal, EveryTypeAndLayoutOfTiffGivesTheSameHeights) {
  for (const std::string options :
       {"-ot Byte -co NBITS=7", "-ot UInt16 -co NBITS=11 -co ENDIANNESS=BIG", "-ot UInt16 -co COMPRESS=PACKBITS",
        "-ot Int16 -co COMPRESS=LZW -co PREDICTOR=2 -co ENDIANNESS=BIG -co BLOCKYSIZE=5",
        "-ot Int32 -co BIGTIFF=YES -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=32", "-ot Float32 -co NBITS=16",
        "-ot Float32 -co COMPRESS=DEFLATE -co PREDICTOR=3 -co TILED=YES", "-ot Float64 -of COG",
        "-ot UInt32 -b 1 -b 1 -b 1 -b 1 -b 1 -co INTERLEAVE=BAND", "-ot Int16 -b 1 -b 1 -co INTERLEAVE=PIXEL"}) {
    const Raster raster = translated(options);
    EXPECT_EQ(numbers(raster), heights) << options;
    EXPECT_EQ(raster.cell, DVec2(30, 30)) << options;
    EXPECT_EQ(raster.is_metres, !options.starts_with("-ot Byte")) << options;
  }
  EXPECT_FALSE(translated("-ot UInt16 -co PROFILE=BASELINE --config GDAL_PAM_ENABLED NO").is_metres);
}

TEST_F(Gdal, CellsAndHeightsBecomeMetres) {
  // A degree at 60 degrees north is 55,800 m wide and 111,412 m long.
  const DVec2 degrees = *translated("-a_srs EPSG:4326 -a_ullr 10 60.185 10.45 59.815").cell;
  EXPECT_NEAR(degrees.x, 558.00, 0.01);
  EXPECT_NEAR(degrees.y, 1114.12, 0.01);
  EXPECT_NEAR(translated("-a_srs EPSG:3857 -a_ullr 0 8400108 900 8399368").cell->x, 10, 1e-3) << "also at 60 north";
  EXPECT_NEAR(translated("-a_srs EPSG:2229").cell->x, 9.144018, 1e-6) << "in survey feet";
  EXPECT_FLOAT_EQ(numbers(translated("-a_srs EPSG:26911+6360"))[1], 3 * 0.3048006F);
  EXPECT_EQ(numbers(translated("-ot UInt16 -a_scale 0.25 -a_offset -100"))[1], -99.25F);
}

TEST_F(Gdal, AMapThatIsStoredSouthFirstIsTurnedNorthUp) {
  EXPECT_EQ(numbers(translated("-a_ullr 0 0 45 37"))[std::size_t{36} * 45 + 1], heights[1]);
}

TEST_F(Gdal, VoidsAreKnownByValueByMaskOrByAbsence) {
  EXPECT_EQ(translated("-ot Int16 -a_nodata 3").nodata, 3);
  for (const std::string options :
       {"-ot Float32 -scale 1 2 0.1 1.1 -a_nodata 0.1", "-ot Int16 -scale 1 2 0 1 -b 1 -b 1 -co ALPHA=YES"}) {
    const std::vector<float> values = numbers(translated(options));
    EXPECT_TRUE(std::isnan(values[0])) << options;
    EXPECT_NEAR(values[1], 2, 0.11) << options;
  }
  ASSERT_EQ(folder
                .run("gdal_translate -q -a_nodata 1 in.asc t.vrt && gdal_translate -q -a_nodata none -mask mask,1 "
                     "--config GDAL_TIFF_INTERNAL_MASK YES t.vrt masked.tif")
                .code,
            0);
  EXPECT_THAT(std::span(numbers(must(read_raster(folder / "masked.tif"))).data(), 2), ElementsAre(testing::IsNan(), 3));

  const Raster sparse = translated(
      "-ot Int16 -srcwin -32 0 77 37 -a_nodata -99 -co SPARSE_OK=YES -co TILED=YES -co BLOCKXSIZE=16 -co "
      "BLOCKYSIZE=16");
  EXPECT_EQ(numbers(sparse)[0], sparse.nodata);
  EXPECT_EQ(numbers(sparse)[33], heights[1]);
}

TEST_F(Gdal, EveryTruncationOfATiffIsNamed) {
  for (const std::string options : {"-ot Int16", "-ot Float32 -co COMPRESS=LZW -co TILED=YES -co BIGTIFF=YES"}) {
    translated(options);
    const std::string bytes = contents(folder / "out.tif");
    for (std::size_t size = bytes.size() - 1; size >= 4; size = size * 6 / 7) {
      EXPECT_THAT(refusal(folder, "cut.tif", bytes.substr(0, size)), HasSubstr("truncated")) << size;
    }
  }
}

TEST_F(Gdal, AnOversizedTiffIsRefusedByItsHeader) {
  ASSERT_EQ(folder
                .run("gdal_create -outsize 90000 70000 -co SPARSE_OK=YES -co TILED=YES -co BLOCKXSIZE=4096 -co "
                     "BLOCKYSIZE=4096 big.tif")
                .code,
            0);
  EXPECT_THAT(all_text(read_raster(folder / "big.tif").error()), HasSubstr("90000 x 70000, over the limit of 16385"));
}

TEST_F(Gdal, PngsKeepTheirOwnNumbersAndDepth) {
  const Raster deep = translated("-ot UInt16", "out.png");
  EXPECT_EQ(numbers(deep), heights);
  EXPECT_EQ(deep.bits, 16);
  const Raster shallow = translated("-ot Byte -co NBITS=4", "out.png");
  EXPECT_EQ(shallow.bits, 4);
  EXPECT_EQ(numbers(shallow)[2], heights[2]);
}

TEST(Elevation, RawFilesTakeTheirSizeTypeAndByteOrderFromHints) {
  const Folder folder;
  folder.write("a.r16", std::string("\x01\x00\x00\x01\xFF\xFF\x02\x00", 8));
  EXPECT_THAT(numbers(must(read_raster(folder / "a.r16"))), ElementsAre(1, 256, 65535, 2));
  EXPECT_THAT(numbers(must(read_raster(folder / "a.r16", {.type = SampleType::int16, .is_big_endian = true}))),
              ElementsAre(256, 1, -1, 512));
  EXPECT_EQ(must(read_raster(folder / "a.r16", {.width = 4})).rows(), 1U);
  EXPECT_EQ(must(read_raster(folder / "a.r16", {.rows = 2, .type = SampleType::uint8})).width(), 4U);
  folder.write("b.R32", bytes_of<float>({1.5F, -2, 3, 4}));
  EXPECT_THAT(numbers(must(read_raster(folder / "b.R32"))), ElementsAre(1.5F, -2, 3, 4));
}

TEST(Elevation, SrtmTilesAreBigEndianAndNarrowTowardsThePoles) {
  const Folder folder;
  std::string bytes(std::size_t{2} * 1201 * 1201, '\0');
  bytes.replace(0, 6, std::string("\x01\x02\x80\x00\xFF\xFE", 6));
  folder.write("S61W010.hgt", bytes);
  const Raster tile = must(read_raster(folder / "S61W010.hgt"));
  EXPECT_THAT(std::span(numbers(tile).data(), 3), ElementsAre(258, tile.nodata.value(), -2));
  EXPECT_NEAR(tile.cell->x, 45.8, 0.05);
  EXPECT_NEAR(tile.cell->y, 92.85, 0.05);
}

TEST(Elevation, WrongFilesAreRefusedWithTheCause) {
  const Folder folder;
  EXPECT_THAT(refusal(folder, "a.raw", std::string(2000, 'x')),
              HasSubstr("2000 bytes are not a square of uint16 samples: 32 x 32 would take 2048"));
  EXPECT_THAT(refusal(folder, "a.raw", std::string(100, 'x')), HasSubstr(R"(5 x 5 with sample = "float32")"));
  EXPECT_THAT(refusal(folder, "a.raw", std::string(100, 'x'), {.width = 9, .rows = 9}),
              HasSubstr("9 x 9 uint16 samples take 162"));
  EXPECT_THAT(refusal(folder, "a.raw", std::string(40'000, 'x'), {.width = 1}), HasSubstr("over the limit"));
  EXPECT_THAT(refusal(folder, "N00E000.hgt", "short"), HasSubstr("it has 5 bytes, but an SRTM tile has"));
  EXPECT_THAT(refusal(folder, "N00E000.hgt", "PK\x03\x04"), HasSubstr("archive"));
  EXPECT_THAT(refusal(folder, "a.tif", ""), HasSubstr("empty"));
  EXPECT_THAT(refusal(folder, "a.tif", "version https://git-lfs"), HasSubstr("git lfs pull"));
  EXPECT_THAT(refusal(folder, "a.png", "<html>"), HasSubstr("web page"));
  EXPECT_THAT(refusal(folder, "a.jpg", "words"),
              testing::AllOf(HasSubstr("not an image"), testing::Not(HasSubstr("sample"))));
  EXPECT_THAT(refusal(folder, "a.data", "words"), HasSubstr("sample = "));
  EXPECT_THAT(refusal(folder, "a.nc", "CDF\x01"), HasSubstr("gdal_translate"));
  std::string png = must(encode_png(Image(90, 90)));
  EXPECT_THAT(refusal(folder, "a.png", png.substr(0, 50)), HasSubstr("truncated"));
  png[17] = 1;
  EXPECT_THAT(refusal(folder, "a.png", png), HasSubstr("65626 x 90, over the limit"));
  EXPECT_THAT(all_text(read_raster(folder / ".").error()), HasSubstr("folder"));
  EXPECT_THAT(all_text(file_loader(folder / ".").raster("a.rav", {}).error()), HasSubstr("did you mean 'a.raw'"));
}

/// Written out from the format's specification: one row of two half floats, 1 and -2.5, that starts at column 7.
std::string exr_by_hand(std::int32_t last_column = 8) {
  const auto words = [](const std::vector<std::int32_t>& values) { return bytes_of(values); };
  const auto attribute = [&](const std::string& name, const std::string& type, const std::string& value) {
    return name + '\0' + type + '\0' + words({static_cast<std::int32_t>(value.size())}) + value;
  };
  const std::string zero(1, '\0');
  const std::string header =
      words({20'000'630, 2}) + attribute("channels", "chlist", "ground.height" + zero + words({1, 0, 1, 1}) + zero) +
      attribute("compression", "compression", zero) +
      attribute("dataWindow", "box2i", words({7, -3, last_column, -3})) +
      attribute("displayWindow", "box2i", words({0, 0, 9, 9})) + attribute("lineOrder", "lineOrder", zero) + zero;
  return header + bytes_of<std::uint64_t>({header.size() + 8}) + words({-3, 4}) +
         bytes_of<std::uint16_t>({0x3C00, 0xC100});
}

TEST(Exr, ReadsHalfFloatsUnderAnyNameAndWindow) {
  const Folder folder;
  folder.write("a.exr", exr_by_hand());
  EXPECT_THAT(numbers(must(read_raster(folder / "a.exr"))), ElementsAre(1, -2.5F));
  EXPECT_THAT(refusal(folder, "a.exr", exr_by_hand(2'000'000'006)), HasSubstr("2000000000 x 1, over the limit"));
}

TEST(Exr, ReadsBackWhatItWroteAndRefusesAnyLess) {
  const Folder folder;
  for (std::size_t channels = 1; channels <= 4; ++channels) {
    Grid<float> grid(7, 40, channels);
    for (std::size_t i = 0; i < grid.values.size(); ++i)
      grid.values[i] = static_cast<float>(Random{}.with(i).share() * 9000 - 400);
    must(write_exr(folder / "a.exr", grid));
    EXPECT_EQ(std::get<Grid<float>>(must(read_raster(folder / "a.exr")).samples).values, grid.values);
  }
  const std::string bytes = contents(folder / "a.exr");
  for (std::size_t size = bytes.size() - 1; size >= 4; size = size * 6 / 7) {
    EXPECT_THAT(refusal(folder, "cut.exr", bytes.substr(0, size)), HasSubstr("truncated")) << size;
  }
}

TEST(Elevation, APlanetsBakedMapWrapsBackOntoIt) {
  const Folder folder;
  const auto baked = [&](const std::string& layer, const std::string& name) {
    must(bake(world_of(planet + "height = [" + layer + "]", file_loader(folder / ".")),
              {.folder = folder / name, .only = {"height"}, .resolution = 33}));
    return numbers(must(read_raster(folder / name / "height.tif")));
  };
  const std::vector<float> first = baked("{type = 'noise', scale = 300, amplitude = 40}", "first");
  EXPECT_THAT(baked("{type = 'image', file = 'first/height.tif'}", "second"), Pointwise(FloatNear(1e-4F), first));
}

struct Survey {
  std::string file;
  std::string settings;
  std::size_t width, rows;
  double cell;
  Range metres;
  std::size_t peak_row, peak_column;
};

TEST(Elevation, RealFilesComeBackFromABakeTheRightWayRound) {
  if (data_path("dem").empty()) GTEST_SKIP() << "the elevation files are not here";
  for (const Survey& survey : std::vector<Survey>{
           {"srtm_bigtujunga30m_utm11.tif", "", 1197, 643, 30, {315, 2295}, 247, 1196},
           {"mongon_float32.tif", "", 117, 117, 30.85, {238, 1094}, 16, 66},
           {"grand_canyon_terrarium.png", ", encoding = 'terrarium'", 256, 256, 0, {715.17, 2488.95}, 0, 246}}) {
    const Raster raster = must(read_raster(data_path("dem/" + survey.file)));
    EXPECT_NEAR(raster.cell.value_or(DVec2(0)).x, survey.cell, 0.005);
    const Area area{{0, 8 * static_cast<double>(survey.width - 1)}, {0, 8 * static_cast<double>(survey.rows - 1)}};
    std::ostringstream recipe;
    recipe << endless << "spacing = 8\nheight = [{type = 'image', softness = 0, file = '" << survey.file
           << "', size = [" << area.across.high << ", 0], position = [" << area.across.at(0.5) << ", "
           << area.down.at(0.5) << "]" << survey.settings << "}]";
    const Folder folder;
    must(bake(world_of(recipe.str(), file_loader(data_path("dem"))),
              {.folder = folder / "out", .only = {"height"}, .area = area}));
    const std::vector<float> baked = numbers(must(read_raster(folder / "out/height.tif")));
    ASSERT_EQ(baked.size(), survey.width * survey.rows);
    EXPECT_NEAR(std::ranges::min(baked), survey.metres.low, 0.01);
    EXPECT_NEAR(std::ranges::max(baked), survey.metres.high, 0.01);
    EXPECT_NEAR(baked[survey.peak_row * survey.width + survey.peak_column], survey.metres.high, 0.01);
    EXPECT_TRUE(!raster.is_metres || baked == numbers(raster)) << survey.file;
  }
}

TEST(Elevation, EveryPngInPngSuiteIsAMask) {
  const fs::path suite = data_path("pngsuite");
  if (suite.empty()) GTEST_SKIP() << "PngSuite is not here";
  const auto mask = [&](const std::string& name) {
    const Field field = stack_of("{type = 'image', file = '" + name + "'}", {.size = DVec2(31)}, file_loader(suite));
    return sample_grid(field, {steps(0, 1, 32), steps(0, 1, 32)});
  };
  for (const fs::directory_entry& entry : fs::directory_iterator(suite)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with("basi")) continue;
    EXPECT_EQ(mask(name), mask("basn" + name.substr(4))) << name;
    EXPECT_GT(deviation(mask(name)), 0.1) << name;
  }
  EXPECT_NEAR(mean(mask("basn0g16.png")) * 1024 * 65535, 37'857'070, 2);
}

}  // namespace
}  // namespace knoll::test
