#include "place/country/settings.hpp"

namespace knoll {

Params describe(HighwaySettings& highways) {
  return {
      param("width", highways.width).unit("m").limits(1, 30).slider(2, 16).help("From side to side"),
      choice("paving", highways.paving, {"dirt", "asphalt"}).help("Asphalt has a dashed line along its middle"),
      param("max_grade", highways.max_grade).unit("°").limits(1, 45).help("No highway climbs more steeply"),
      param("max_cut", highways.max_cut)
          .unit("m")
          .limits(0.5, 100)
          .slider(1, 40)
          .help("The deepest cutting and the highest bank. A highway that needs more is left out"),
      param("max_bridge", highways.max_bridge)
          .unit("m")
          .limits(0, 5000)
          .slider(0, 500)
          .help("The widest water that a highway may cross"),
      param("crossroads", highways.crossroads)
          .limits(0, 1)
          .help(
              "How common junctions in open country are, beside the towns. A gap that a highway cannot span gets one"),
      param("mute", highways.mute).help("Leaves the towns without roads between them"),
  };
}

}  // namespace knoll
