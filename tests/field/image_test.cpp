#include "field/image/map_layout.hpp"
#include "field/image/voids.hpp"

#include <gmock/gmock.h>

#include "base/exact.hpp"
#include "support/rasters.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

const Space globe{.dimensions = 3, .radius = 1000};

template <class Sample = float, class Function>
Grid<Sample> grid_of(std::size_t width, std::size_t rows, const Function& value) {
  Grid<Sample> grid(width, rows);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < width; ++column) {
      grid.at(column, row) = static_cast<Sample>(value(static_cast<double>(column), static_cast<double>(row)));
    }
  }
  return grid;
}

Raster metres(Grid<float> grid) { return {.samples = std::move(grid), .bits = 32, .is_metres = true}; }
Grid<float> rough(std::size_t width, std::size_t rows) { return made_up_grid<float>(width, rows, 1, Random{3}); }

std::string layer(const std::string& settings) { return "{type = 'image', file = 'f'" + settings + "}"; }

Field image(const Raster& raster, const std::string& settings = "", const Space& space = {}) {
  return stack_of(layer(settings), space, serving(raster));
}

/// The layer's values at the pixels, in a region with one metre to each.
std::vector<float> at_pixels(const Raster& raster, const std::string& settings = "") {
  const Space region{.size = DVec2(static_cast<double>(raster.width() - 1), static_cast<double>(raster.rows() - 1))};
  return sample_grid(image(raster, settings, region), {steps(0, 1, raster.width()), steps(0, 1, raster.rows())});
}

float at(const Field& field, double x, double z) { return sample_points(field, {{x}, {z}})[0]; }

float on_globe(const Field& field, double longitude, double latitude) {
  const DVec3 point = direction_at(longitude, latitude) * globe.radius;
  return sample_points(field, {{point.x}, {point.y}, {point.z}})[0];
}

std::string said_of(const Raster& raster, const std::string& settings = "", const std::string& kind = endless) {
  return all_text(faults_of(kind + "height = [" + layer(settings) + "]", serving(raster)));
}

TEST(ImageLayer, CoversARegionAndGivesEachSampleExactly) {
  const Grid<float> heights = rough(38, 23);
  const Field field = image(metres(heights), "", {.size = DVec2(37 * 30.87, 22 * 0.1)});
  EXPECT_EQ(sample_grid(field, {steps(0, 30.87, 38), steps(0, 0.1, 23)}), heights.values);
}

TEST(ImageLayer, KeepsASlopeStraightUpToTheEdgeAndOneSamplePast) {
  const Field field =
      image(metres(grid_of(4, 3, [](double x, double z) { return 3 * x - z; })), "", {.size = DVec2(3, 2)});
  for (const double x : steps(-1, 0.25, 21)) EXPECT_NEAR(at(field, x, x * 0.5), 2.5 * x, 1e-5);
}

TEST(ImageLayer, HasNoJumpInSlopeOrCurvatureBetweenPixels) {
  const auto largest_third_difference = [](const std::string& settings) {
    const std::vector<float> v =
        sample_grid(image(metres(rough(17, 9)), settings, {.size = DVec2(16, 8)}), {steps(0, 1.0 / 32, 513), {1.3}});
    double largest = 0;
    for (std::size_t i = 3; i < v.size(); ++i)
      largest = std::max(largest, std::fabs(v[i] - 3.0 * v[i - 1] + 3.0 * v[i - 2] - v[i - 3]));
    return largest;
  };
  // The samples' differences are about 40. Jumps in slope would give 40 / 32, and in curvature 40 / 32².
  EXPECT_LT(largest_third_difference(""), 0.5 * 40 / (32 * 32));
  EXPECT_GT(largest_third_difference(", interpolation = 'linear'"), 0.5);
}

TEST(ImageLayer, FollowsAWaveOfEightPixels) {
  const Field field = image(metres(grid_of(33, 33, [](double x, double z) { return std::sin((x + z / 2) * pi / 4); })),
                            "", {.size = DVec2(32)});
  for (const double x : steps(4, 0.37, 60)) EXPECT_NEAR(at(field, x, 9.4), std::sin((x + 4.7) * pi / 4), 0.004);
}

TEST(ImageLayer, GivesTheSameBitsOnAGridAsAtPoints) {
  for (const auto& [name, space] : std::vector<std::pair<std::string, Space>>{
           {"image", {}}, {"image", {.size = DVec2(70, 90)}}, {"image", {.dimensions = 3}}, {"image_planet", globe}}) {
    const Field field = field_of(contents(source_path("tests/recipes/" + name + ".toml")), space, made_up_files());
    for (const double step : {0.3, 17.0, -5.0}) {
      const std::vector<Coordinates> axes(space.dimensions, steps(-31, step, 19));
      Positions grid{.dimensions = space.dimensions, .is_grid = true};
      std::ranges::copy(axes, grid.axes.begin());
      Scratch scratch;
      const OwnedPositions points = to_points(grid, scratch);
      std::vector<float> one_by_one(points.size());
      for (std::size_t i = 0; i < points.size(); ++i) {
        std::vector<Coordinates> point(space.dimensions);
        for (std::size_t axis = 0; axis < space.dimensions; ++axis) point[axis] = {points.axes[axis][i]};
        one_by_one[i] = sample_points(field, point)[0];
      }
      EXPECT_TRUE(same_bits(sample_grid(field, axes), one_by_one)) << name << " " << step;
    }
  }
}

TEST(ImageLayer, RangeGivesTheValuesAtBlackAndWhite) {
  const auto ramp = [](double white) { return [white](double x, double z) { return white * (x + 2 * z) / 3; }; };
  for (const Raster& raster :
       {Raster{grid_of<std::uint8_t>(2, 2, ramp(255))}, Raster{grid_of<std::uint8_t>(2, 2, ramp(3)), 2},
        Raster{grid_of<std::uint16_t>(2, 2, ramp(65535)), 16}, metres(grid_of(2, 2, ramp(1))),
        metres(grid_of(2, 2, ramp(900)))}) {
    EXPECT_THAT(at_pixels(raster, ", range = [-20, 40]"), Pointwise(FloatNear(1e-5F), {-20, 0, 20, 40}));
    EXPECT_THAT(at_pixels(raster, ", range = [-20, 40], flip = true"), Pointwise(FloatNear(1e-5F), {20, 40, -20, 0}));
  }
}

TEST(ImageLayer, DecodesMapTiles) {
  Image tile(2, 2, 3);
  tile.values = {137, 219, 68, 128, 0, 0, 1, 134, 160, 1, 138, 136};
  EXPECT_EQ(at_pixels({tile}, ", encoding = 'terrarium'")[0], 2523.265625F);
  EXPECT_EQ(at_pixels({tile}, ", encoding = 'terrarium'")[1], 0);
  EXPECT_EQ(at_pixels({tile}, ", encoding = 'terrain-rgb'")[2], 0);
  EXPECT_EQ(at_pixels({tile}, ", encoding = 'terrain-rgb'")[3], 100);
}

TEST(ImageLayer, MasksByAnyChannelAndStaysWithinBlackAndWhite) {
  Image colors(2, 2, 4);
  for (std::size_t i = 0; i < 4; ++i) colors.values[5 * i] = 255;
  EXPECT_THAT(at_pixels({colors}, ", channel = 'red'"), ElementsAre(1, 0, 0, 0));
  EXPECT_THAT(at_pixels({colors}, ", channel = 'blue'"), ElementsAre(0, 0, 1, 0));
  EXPECT_THAT(at_pixels({colors}, ", channel = 'alpha'"), ElementsAre(0, 0, 0, 1));
  EXPECT_THAT(at_pixels({colors}), Pointwise(FloatNear(1e-6F), {0.2126F, 0.7152F, 0.0722F, 0.0F}));

  const Raster edge{.samples = grid_of<std::uint8_t>(9, 2, [](double x, double) { return x > 4 ? 255 : 7; }),
                    .nodata = 7};
  const Field masked =
      field_of(endless + "height = [{type = 'constant', value = 50, mask = 'm'}]\nfields.m = [" + layer("") + "]",
               {.size = DVec2(8, 1)}, serving(edge));
  EXPECT_THAT(sample_grid(masked, {{0, 4, 4.5, 5}, {0}}), Pointwise(FloatNear(1e-4F), {0, 0, 25, 50}));
  const auto values = sample_grid(image(edge, "", {.size = DVec2(8, 1)}), {steps(0, 0.1, 81), {0}});
  EXPECT_EQ(std::ranges::min(values), 0);
  EXPECT_EQ(std::ranges::max(values), 1);
}

TEST(ImageLayer, FillsVoidsWithTheSurfaceAroundThem) {
  const auto hills = [](double x, double z) { return 500 + 2 * x + 60 * std::sin(x / 25) * std::cos(z / 30); };
  const Grid<float> whole = grid_of(120, 91, hills);
  const auto is_void = [](double x, double z) {
    return std::hypot(x - 42, z - 40) < 11 || (static_cast<int>(x) * 7 + static_cast<int>(z) * 3) % 31 == 0;
  };
  for (const double marker : {-9999.0, -3.4e38, std::nan("")}) {
    Raster raster = metres(grid_of(120, 91, [&](double x, double z) { return is_void(x, z) ? marker : hills(x, z); }));
    raster.nodata = -9999.0F;
    const std::vector<float> filled = at_pixels(raster);
    EXPECT_THAT(filled, Pointwise(FloatNear(1.5F), whole.values));
    EXPECT_EQ(filled[1], whole.values[1]);
    EXPECT_EQ(at_pixels(raster, ", fill = -2")[40 * 120 + 42], -2);
  }
}

TEST(ImageLayer, FillsFromAsLittleAsOneSample) {
  for (const auto [width, rows] : std::vector<std::array<std::size_t, 2>>{{2, 2}, {2, 77}, {65, 3}, {40, 41}}) {
    Grid<float> grid(width, rows, 1, imagery::unknown);
    grid.values.back() = 12;
    imagery::fill_voids(grid);
    EXPECT_THAT(grid.values, testing::Each(12));
  }
  EXPECT_THAT(said_of(metres({3, 3}), ", nodata = 0"), HasSubstr("every pixel of it is a void"));
}

TEST(ImageLayer, SmoothingRemovesTerracesOfAnyWidthWithinHalfAStep) {
  for (const double steps_a_pixel : {0.02, 0.1, 0.7}) {
    const auto truth = [&](double x, double z) {
      return 100 + steps_a_pixel * (0.6 * x + 20 * std::sin(z / 30 + x / 70));
    };
    const auto rounded = grid_of<std::uint8_t>(201, 150, [&](double x, double z) { return std::round(truth(x, z)); });
    const Grid<float> exact = grid_of(201, 150, truth);
    const auto slope_error = [&](const std::vector<float>& values) {
      std::vector<float> errors(values.size() - 201);
      for (std::size_t i = 0; i < errors.size(); ++i)
        errors[i] = (values[i + 201] - values[i]) - (exact.values[i + 201] - exact.values[i]);
      return deviation(errors);
    };
    const std::vector<float> stepped = at_pixels({rounded}, ", range = [0, 255]");
    const std::vector<float> smooth = at_pixels({rounded}, ", range = [0, 255], smooth_steps = true");
    EXPECT_THAT(smooth, Pointwise(FloatNear(0.5F), stepped));
    EXPECT_LT(slope_error(smooth), slope_error(stepped) / 10) << steps_a_pixel;
  }
}

TEST(ImageLayer, WarnsOfHeightsThatAreLikelyWrong) {
  const auto ramp = [](double step) { return [step](double x, double z) { return step * (x + z); }; };
  const Raster bytes{grid_of<std::uint8_t>(50, 50, ramp(1))};
  EXPECT_THAT(said_of(bytes, ", range = [0, 510]"),
              HasSubstr("warning: 'f' has 8-bit heights, so the ground will have steps of 2 m"));
  EXPECT_EQ(said_of(bytes, ", range = [0, 510], smooth_steps = true"), "");
  EXPECT_THAT(said_of({grid_of<std::uint16_t>(50, 50, ramp(257)), 16}, ", range = [0, 510]"),
              HasSubstr("steps of 2 m"));
  EXPECT_EQ(said_of({grid_of<std::uint16_t>(50, 50, ramp(31)), 16}, ", range = [0, 510]"), "");
  EXPECT_THAT(said_of(bytes), HasSubstr("add range = [low, high]"));
  EXPECT_THAT(said_of({made_up_grid<std::uint8_t>(9, 9, 3, Random{})}), HasSubstr("terrarium"));
  EXPECT_THAT(said_of(metres(grid_of(9, 9, ramp(0.05)))), HasSubstr("between 0 and 1 m"));
  const auto swapped = [](double x, double z) {
    return static_cast<int>(31 * (x + z)) % 256 * 256 + static_cast<int>(31 * (x + z) / 256);
  };
  EXPECT_THAT(said_of({grid_of<std::uint16_t>(50, 50, swapped), 16}, ", range = [0, 9]"), HasSubstr("byte_order"));
}

TEST(ImageLayer, WarnsOfAFileThatIsLikelyMisread) {
  const auto tile = [](std::array<std::uint8_t, 3> color) {
    Image image(4, 4, 3);
    for (std::size_t i = 0; i < image.values.size(); ++i) image.values[i] = color[i % 3];
    return Raster{image};
  };
  // The level of the sea in each encoding.
  EXPECT_EQ(said_of(tile({128, 0, 0}), ", encoding = 'terrarium'"), "");
  EXPECT_EQ(said_of(tile({1, 134, 160}), ", encoding = 'terrain-rgb'"), "");
  EXPECT_THAT(said_of(tile({128, 0, 0}), ", encoding = 'terrain-rgb'"), HasSubstr(R"(try encoding = "terrarium")"));
  EXPECT_THAT(said_of(tile({1, 134, 160}), ", encoding = 'terrarium'"), HasSubstr(R"(try encoding = "terrain-rgb")"));

  Grid<float> heights = grid_of(50, 50, [](double x, double z) { return 300 + 0.37 * x + 0.11 * z; });
  EXPECT_EQ(said_of(metres(heights)), "");
  Grid<float> swapped = heights;
  for (float& value : swapped.values) std::ranges::reverse(std::as_writable_bytes(std::span(&value, 1)));
  EXPECT_THAT(said_of(metres(swapped)), HasSubstr("byte_order"));
  heights.at(7, 7) = -9999;
  EXPECT_EQ(said_of(metres(heights)), "");
  EXPECT_NEAR(at_pixels(metres(heights))[7 * 50 + 7], 303.36, 0.01);
  EXPECT_EQ(said_of(metres(heights), ", nodata = -9999"), "");
}

TEST(ImageLayer, WarnsWhereTheSizeOfItsPixelsIsAPoorGuess) {
  const std::string region = "format = 1\nkind = 'region'\n";
  Raster canyon = metres(grid_of(51, 51, [](double x, double) { return 20 * x; }));
  EXPECT_THAT(said_of(canyon), HasSubstr("50 m wide and 1000 m high"));
  EXPECT_THAT(said_of(canyon, "", region), HasSubstr("set the region's 'spacing'"));
  EXPECT_EQ(said_of(canyon, ", size = [1500, 0]"), "");
  EXPECT_EQ(said_of(canyon, "", region + "spacing = 30\n"), "");
  canyon.cell = DVec2(1);
  EXPECT_EQ(said_of(canyon), "");
  const auto named = [&](const std::string& file) {
    return all_text(faults_of(endless + "height = [{type = 'image', file = '" + file + "'}]", serving(canyon)));
  };
  EXPECT_THAT(named("snow.hgt"), HasSubstr("gives no latitude"));
  EXPECT_EQ(named("tiles/S09W078.hgt"), "");
}

TEST(ImageLayer, RefusesWhatCannotBeMeant) {
  const Raster grey{Image(4, 4)};
  EXPECT_THAT(said_of(grey, ", encoding = 'terrarium'"), HasSubstr("needs 8-bit red, green and blue"));
  EXPECT_THAT(said_of(grey, ", channel = 'alpha'"), HasSubstr("no alpha channel"));
  EXPECT_THAT(said_of({Image(4, 4, 3)}, ", encoding = 'terrarium', range = [0, 1]"), HasSubstr("takes no range"));
  EXPECT_THAT(said_of(grey, ", repeat = 'tile'", planet), HasSubstr("cannot repeat on a planet"));
  EXPECT_THAT(said_of(grey, ", position = [0, 500]", planet), HasSubstr("[longitude, latitude]"));
  EXPECT_THAT(said_of({}), HasSubstr("impossible size"));
  EXPECT_THAT(all_text(faults_of(endless + "height = [" + layer("") + "]")), HasSubstr("no loader"));
  EXPECT_EQ(faults_of(endless + "height = [{type = 'image'}]").size(), 1U);
}

TEST(ImageLayer, AStampIsPlacedSizedAndTurnedAndChangesNothingOutside) {
  Raster raster = metres(grid_of(11, 5, [](double x, double z) { return x + 100 * z; }));
  const auto stamp = [&](const std::string& settings) {
    return stack_of(
        "{type = 'constant', value = -7}," + layer(", blend = 'replace', position = [1000, -500]" + settings), {},
        serving(raster));
  };
  const Field plain = stamp(", size = [200, 0], softness = 0");
  EXPECT_THAT(sample_grid(plain, {{899, 900, 1100, 1101}, {-540, -460}}), ElementsAre(-7, 0, 10, -7, -7, 400, 410, -7));
  const Field turned = stamp(", size = [200, 80], softness = 0, turn = -90");
  EXPECT_EQ(at(turned, 1040, -600), 0) << "the north-west corner is now in the north-east";
  EXPECT_EQ(at(turned, 1040, -400), 10);
  EXPECT_EQ(at(turned, 1090, -500), -7);

  raster.cell = DVec2(20, 20);
  const Field soft = stamp(", softness = 0.5");
  EXPECT_EQ(at(soft, 920, -500), 201);
  EXPECT_NEAR(at(soft, 910, -500), (200.5 - 7) / 2, 1e-3);
  EXPECT_NEAR(at(soft, 900.2, -500), -7, 0.01);
}

TEST(ImageLayer, GroundBesideAStampDoesNotDependOnWhetherItsBatchTouchesTheStamp) {
  const std::string stamp = layer(", size = [10, 10], position = [0, 0], range = [0, 9]");
  for (const std::string& layers : {layer(", size = [10, 10], position = [0, 0], range = [0, 9], blend = 'union'"),
                                    stamp + ", {type = 'constant', value = -5, blend = 'union'}"}) {
    const Field field = stack_of(layers, {}, serving(Raster{Image(4, 4)}));
    EXPECT_EQ(sample_grid(field, {{0, 99}, {0}})[1], sample_grid(field, {{99}, {0}})[0]) << layers;
  }
}

TEST(ImageLayer, RepeatsExactlyFarFromTheOrigin) {
  const Raster raster = metres(rough(19, 13));
  const auto values = [](const Field& field, double x, double z) {
    return sample_grid(field, {steps(x, 0.25, 700), steps(z, 7, 20)});
  };
  for (const std::string repeat : {"'stamp', gap = 50", "'tile'", "'mirror'"}) {
    const Field field = image(raster, ", size = [50, 50], repeat = " + repeat);
    EXPECT_EQ(values(field, 9e10, -3e10), values(field, 0, 0)) << repeat;
    EXPECT_GT(deviation(values(field, 0, 0)), 10);
  }
  EXPECT_EQ(values(image(raster, ", size = [50, 50], turn = 33, position = [9e10, -3e10]"), 9e10, -3e10),
            values(image(raster, ", size = [50, 50], turn = 33"), 0, 0));
  const Field mirrored = image(raster, ", size = [50, 50], repeat = 'mirror'");
  EXPECT_EQ(at(mirrored, 25 + 3, 1), at(mirrored, 25 - 3, 1));
  const Field tiled = image(raster, ", size = [50, 50], repeat = 'tile'");
  EXPECT_NEAR(at(tiled, 25 - 1e-4, 1), at(tiled, 25 + 1e-4, 1), 0.02);
}

TEST(ImageLayer, WrapsAPlanetWithSamplesOnTheEdgesOrInThePixelsMiddles) {
  const auto truth = [](double longitude, double latitude) {
    const DVec3 place = direction_at(longitude, latitude);
    return 50 * place.x + 20 * place.y + 30 * place.z * place.x;
  };
  for (const Grid<float>&map :
       {grid_of(73, 37, [&](double x, double z) { return truth(5 * x - 180, 90 - 5 * z); }),
        grid_of(72, 36, [&](double x, double z) { return truth(5 * x - 177.5, 87.5 - 5 * z); })}) {
    const Field field = image(metres(map), "", globe);
    for (const double latitude : {-90.0, -89.0, -86.0, -31.0, 12.0, 88.1, 89.99}) {
      for (const double longitude : {-180.0, -179.0, -44.0, 91.0, 179.9}) {
        EXPECT_NEAR(on_globe(field, longitude, latitude), truth(longitude, latitude), 0.05)
            << longitude << " " << latitude;
      }
    }
    EXPECT_NEAR(on_globe(image(metres(map), ", turn = 30", globe), 50, 10), truth(20, 10), 0.01);
  }
}

TEST(ImageLayer, AFlatPictureLeavesNoSeamAndNoSpikesOnAPlanet) {
  for (const Grid<float>& map : {rough(250, 125 - 1), rough(249, 125)}) {
    const Field field = image(metres(map), "", globe);
    const auto steepest_on_ring = [&](double latitude) {
      double steepest = 0;
      for (const double longitude : steps(-181, 0.5, 724)) {
        const double rise = on_globe(field, longitude + 0.5, latitude) - on_globe(field, longitude, latitude);
        steepest = std::max(steepest, std::fabs(rise) / (0.5 * cos_degrees(latitude)));
      }
      return steepest;
    };
    for (const double latitude : {89.99, 89.5, 88.5, 86.0, -88.0, -89.9}) {
      EXPECT_LT(steepest_on_ring(latitude), 3 * std::max(steepest_on_ring(-2), steepest_on_ring(7)))
          << latitude << " of " << map.width;
    }
    for (const double latitude : steps(-80, 7, 24)) {
      EXPECT_NEAR(on_globe(field, 179.9999, latitude), on_globe(field, -179.9999, latitude), 0.05);
    }
  }
}

TEST(ImageLayer, AStampOnAPlanetHasNorthUp) {
  const Raster raster = metres(grid_of(11, 11, [](double x, double z) { return 1 + x + 100 * z; }));
  const Field field = image(raster, ", position = [180, 60], size = [100, 100]", globe);
  const double ten_metres = 10 / globe.radius * 180 / pi;
  EXPECT_NEAR(on_globe(field, 180, 60), 506, 1e-3);
  EXPECT_NEAR(on_globe(field, 180, 60 + ten_metres), 406, 0.01);
  EXPECT_NEAR(on_globe(field, 180 + 2 * ten_metres, 60), 507 - 0.87, 0.01) << "a parallel curves to the north";
  EXPECT_EQ(on_globe(field, 0, -60), 0);
}

TEST(ImageLayer, AFileIsAskedForOnceHoweverOftenItIsUsed) {
  int loads = 0;
  const Loader counting{.raster = [&](const std::string& path, const RasterHints& hints) {
    ++loads;
    return made_up_files().raster(path, hints);
  }};
  const std::string recipe = endless +
                             "height = [{type = 'noise'}, {type = 'image', file = 'stamp', position = [1, 1]}, " +
                             layer(", columns = 7") + ", " + layer(", columns = 7, flip = true") + "]";
  field_of(recipe, {}, counting);
  EXPECT_EQ(std::exchange(loads, 0), 2);

  Diagnostics faults;
  const Loader shared = with_raster_cache(counting);
  const std::optional<ImageSize> size = first_image(must(Recipe::parse(recipe, "")).read(faults).height, shared);
  field_of(recipe, {}, shared);
  EXPECT_EQ(loads, 2);
  ASSERT_TRUE(size);
  EXPECT_EQ(size->width, 7U);
  EXPECT_EQ(size->rows, 20U);
  EXPECT_EQ(size->cell, DVec2(9, 11));
}

}  // namespace
}  // namespace knoll::test
