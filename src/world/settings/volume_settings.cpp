#include "world/settings/volume_settings.hpp"

#include "base/axes_param.hpp"
#include "base/limits.hpp"

namespace knoll {

Params describe(BrushSettings& brush) {
  return {
      choice("action", brush.action, {"dig", "fill", "paint"}).help("What the stroke does"),
      choice("shape", brush.shape, {"sphere", "box", "capsule"}).help("A capsule is the path of a drill"),
      triple_param("position", brush.position)
          .unit("m")
          .slider(-500, 500)
          .help("The middle of a sphere or box, or the start of a capsule"),
      triple_param("end", brush.end)
          .unit("m")
          .slider(-500, 500)
          .works_with("shape", "capsule")
          .help("The end of a capsule"),
      param("radius", brush.radius)
          .unit("m")
          .limits(1e-3, 1e9)
          .slider(1, 50)
          .works_with("shape", "sphere")
          .works_with("shape", "capsule")
          .help("Of a sphere or capsule"),
      triple_param("size", brush.size)
          .unit("m")
          .limits(1e-3, 1e9)
          .slider(1, 100)
          .works_with("shape", "box")
          .help("Of a box, along its own axes"),
      triple_param("rotation", brush.rotation)
          .unit("°")
          .limits(-360, 360)
          .works_with("shape", "box")
          .help("Turns a box about X, then Y, then Z"),
      param("material", brush.material)
          .works_with("action", "fill")
          .works_with("action", "paint")
          .automatic()
          .help("What to fill or paint with; by default the first material"),
  };
}

Params describe(VolumeSettings& volume) {
  return {
      triple_param("up", volume.up)
          .limits(-1, 1)
          .automatic()
          .help("One up for the whole volume. By default up leads away from its solids, and altitude is measured from "
                "them"),
      param("crumbs", volume.crumbs)
          .unit("m³")
          .limits(0, 1e18)
          .slider(0, 10'000)
          .help("Loose pieces smaller than this are dropped"),
      list("strokes", "voxel_stroke", volume.strokes)
          .limits(0, limits::strokes)
          .help("Digs, fills and paint, first to last, just as a game makes them"),
  };
}

}  // namespace knoll
