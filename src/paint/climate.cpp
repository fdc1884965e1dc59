#include "paint/climate.hpp"

#include "base/exact.hpp"
#include "field/latitude.hpp"
#include "field/noise/noise.hpp"

namespace knoll {

Params describe(Climate& climate) {
  const auto celsius = [](std::string_view key, double& member) {
    return param(key, member).unit("°C").limits(-1000, 1000).slider(-50, 50);
  };
  return {
      celsius("equator", climate.equator).help("The temperature at the equator, at altitude 0"),
      celsius("poles", climate.poles).help("The temperature at the poles"),
      celsius("cooling", climate.cooling)
          .help("How much colder it is for each 100 m of altitude. A small planet wants much more"),
      celsius("variation", climate.variation).help("How far noise moves the temperature"),
      param("moisture", climate.moisture).limits(0, 1).help("The mean moisture, around which noise varies it"),
      param("scale", climate.scale)
          .unit("m")
          .limits(1e-3, 1e9)
          .slider(100, 1e5)
          .automatic()
          .help("Size of the wet and dry regions. By default 0.8 of a planet's radius, else 3,000"),
      param("pole_distance", climate.pole_distance)
          .unit("m")
          .limits(1, 1e11)
          .slider(1000, 1e7)
          .help("In a flat world, how far north and south of the origin the poles are"),
      param("rain_shadow", climate.rain_shadow)
          .limits(0, 1)
          .help("How much drier it is behind a range, whose windward side is wetter. With biomes 0.3 by default"),
      param("coasts", climate.coasts).limits(0, 1).help("How much wetter it is by the sea. With biomes 0.1 by default"),
      param("rivers", climate.rivers)
          .limits(0, 1)
          .help("How much wetter it is along rivers and lakes, and up their valleys. With biomes 0.25 by default"),
      param("wind", climate.wind)
          .unit("°")
          .limits(-360, 360)
          .help("Where the wind that brings the rain blows to, clockwise from north"),
      param("reach", climate.reach)
          .unit("m")
          .limits(1e-3, 1e9)
          .slider(100, 1e5)
          .automatic()
          .help("How far downwind a range or the sea changes the moisture. By default half of `scale`")};
}

double scale_of(const Climate& climate, const Space& space) {
  return climate.scale.value_or(space.radius > 0 ? 0.8 * space.radius : 3000);
}

void define_climate(const Climate& climate, FieldCompiler& fields) {
  const Space space = fields.space;
  const double scale = scale_of(climate, space);
  const Noise rain({.scale = scale, .octaves = 6, .persistence = 0.55}, space.dimensions, fields.seed.with("moisture"),
                   1.2);
  fields.define("moisture", [rain, mean = static_cast<float>(climate.moisture)](const LayerWork& work) {
    rain.sample(work.batch.positions, work.out, work.batch.scratch);
    for (float& value : work.out) value = saturate(mean + value);
  });

  const Noise weather({.scale = scale / 2, .octaves = 6, .persistence = 0.6}, space.dimensions,
                      fields.seed.with("temperature"), 2.5 * climate.variation);
  const Step temperature = [=](const LayerWork& work) {
    const Buffer<> latitudes = work.batch.scratch.take(work.out.size());
    sample_latitude(space, climate.pole_distance, work.batch, latitudes);
    weather.sample(work.batch.positions, work.out, work.batch.scratch);
    const std::span<const float> altitudes = work.batch.traits.of(Trait::altitude);
    const auto warm = static_cast<float>(climate.equator);
    const auto cold = static_cast<float>(climate.poles);
    const auto per_metre = static_cast<float>(climate.cooling / 100);
    for (std::size_t i = 0; i < work.out.size(); ++i) {
      const float altitude = altitudes.empty() || altitudes[i] < 0 ? 0 : altitudes[i];
      work.out[i] += mix(warm, cold, ease(std::fabs(latitudes[i]))) - per_metre * altitude;
    }
  };
  fields.define("temperature", temperature, true);
}

}  // namespace knoll
