#include "scene/look.hpp"

namespace knoll {

namespace {

Params describe_water(Look& look) {
  return {
      param("sea_color", look.sea_color).help("The colour of the deep sea"),
      param("shallows_color", look.shallows_color).help("What shallow water tints the ground"),
      param("sea_clarity", look.sea_clarity)
          .unit("m")
          .limits(0.01, 1e6)
          .slider(0.5, 100)
          .help("How deep one sees into the sea"),
      param("river_color", look.river_color).help("The colour of deep rivers and lakes"),
      param("river_clarity", look.river_clarity)
          .unit("m")
          .limits(0.01, 1e6)
          .slider(0.1, 20)
          .help("How deep one sees into them"),
  };
}

}  // namespace

Params describe(Look& look) {
  return Params{
             choice("quality", look.quality, {"high", "mobile"})
                 .help(
                     "`mobile` draws in one cheap pass, with fewer triangles, one shadow map and no ambient occlusion"),
             param("sun_elevation", look.sun_elevation)
                 .unit("°")
                 .limits(-90, 90)
                 .slider(-5, 90)
                 .help("The sun's height above the horizon"),
             param("sun_azimuth", look.sun_azimuth)
                 .unit("°")
                 .limits(-360, 360)
                 .slider(0, 360)
                 .help("Where the sun stands, clockwise from north"),
             param("sun_color", look.sun_color).help("The sun's colour, which the air reddens further when it is low"),
             param("sun_strength", look.sun_strength).limits(0, 20).slider(0, 3).help("Brightness of sunlight"),
             param("sky_color", look.sky_color).help("The colour of the sky overhead"),
             param("sky_light", look.sky_light)
                 .limits(0, 20)
                 .slider(0, 3)
                 .help("Brightness of the light that fills the shadows"),
             param("haze_color", look.haze_color).help("The colour of haze, and so of the horizon"),
             param("haze_distance", look.haze_distance)
                 .unit("m")
                 .limits(0.1, 1e10)
                 .slider(500, 50'000)
                 .automatic()
                 .help("How far one sees through haze at its thickest. In a region, by default at least four times its "
                       "width"),
             param("haze_height", look.haze_height)
                 .unit("m")
                 .limits(0.1, 1e7)
                 .slider(50, 5000)
                 .help("Over what height above the lowest ground haze thins out"),
             param("air", look.air)
                 .limits(0, 10)
                 .slider(0, 3)
                 .help("Thickness of the atmosphere. 0 is none: a dark sky, with no haze"),
             param("air_height", look.air_height)
                 .unit("m")
                 .limits(0.01, 1e7)
                 .slider(10, 30'000)
                 .automatic()
                 .help("Over what height the atmosphere thins out. By default 20 km, or a twentieth of a planet's "
                       "radius if "
                       "that is less"),
             param("stars", look.stars)
                 .limits(0, 20)
                 .slider(0, 3)
                 .help("Brightness of the stars, where the sky is dark"),
             param("clouds", look.clouds)
                 .limits(0, 1)
                 .help("How much of the sky has high clouds, or without air nebulae in `sky_color` and `haze_color`"),
         } +
         describe_water(look) +
         Params{
             param("shadows", look.shadows).help("Whether the sun casts shadows"),
             param("occlusion", look.occlusion)
                 .limits(0, 4)
                 .slider(0, 2)
                 .help("Strength of ambient occlusion, which darkens hollows"),
             param("antialiasing", look.antialiasing).help("Smooths edges with four samples a pixel"),
             choice("tone_mapping", look.tone_mapping, {"filmic", "none"})
                 .help("`filmic` rolls off highlights; `none` clips them"),
             param("exposure", look.exposure).limits(-10, 10).slider(-3, 3).help("Brightness of the picture, in stops"),
             param("saturation", look.saturation).limits(0, 4).slider(0, 2).help("0 is a grey picture"),
             param("view_distance", look.view_distance)
                 .unit("m")
                 .limits(1, 1e9)
                 .slider(500, 100'000)
                 .automatic()
                 .help("How far ground is drawn. By default as far as haze lets one see"),
             choice("models", look.plants, {"natural", "faceted"})
                 .help("Built-in plants, rocks and buildings are textured, or are `faceted` shapes in plain colours, "
                       "which suit strategy maps and the cheapest phones"),
             param("wind_strength", look.wind).limits(0, 4).help("How far natural plants sway. At 0 they stand still"),
         };
}

}  // namespace knoll
