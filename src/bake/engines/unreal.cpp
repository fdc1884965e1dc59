// Unreal is left-handed, in centimetres: X east, Y south, Z up.

#include <fmt/format.h>

#include <algorithm>

#include "bake/engines/importer.hpp"
#include "base/assert.hpp"
#include "io/codecs/png.hpp"

namespace knoll {
namespace {

/// One of the sizes that Epic recommends. A component has two sections a side.
struct Landscape {
  std::size_t section_quads;
  std::size_t components;

  [[nodiscard]] std::size_t quads() const { return 2 * section_quads * components; }
};

Landscape landscape_for(const BakeContext& context) {
  for (std::size_t components = 1; components <= 32; components *= 2) {
    const Landscape landscape{63, components};
    if (static_cast<double>(landscape.quads()) >= min_terrain_cells(context)) return landscape;
  }
  return {127, 32};
}

Image weights_of(const Maps& maps, std::size_t material) {
  KNOLL_ASSERT(material / 4 < maps.splats.size());
  const Image& splat = maps.splats[material / 4];
  Image weights(splat.width, splat.rows);
  for (std::size_t i = 0; i < weights.values.size(); ++i) weights.values[i] = splat.values[4 * i + material % 4];
  return weights;
}

class Unreal final : public Importer {
 public:
  [[nodiscard]] Conventions conventions() const override {
    return {.title = "Unreal Engine",
            .frame = {.axes = {0, 2, 1}, .units_per_metre = 100},
            .is_green_down = true,
            .forbids_digits = true};
  }

  [[nodiscard]] TerrainGrid grid(const BakeContext& context) const override {
    const std::size_t side = landscape_for(context).quads() + 1;
    return {context.atlas.area, side, side};
  }

  void list_terrain(const BakeContext& context, FileList::Sampling& terrain, FileList& list) const override {
    if (context.wants("height")) {
      list.images.push_back(encoded(
          "unreal/height.png", [&] { return encode_png(to_sixteen_bits(terrain.maps.heights, context.heights)); }));
    }
    terrain.wanted.splats = context.wants("splat");
    for (std::size_t i = 0; terrain.wanted.splats && i < context.world.palette().size(); ++i) {
      list.images.push_back(encoded(fmt::format("unreal/weights/{}.png", layer_name(*this, context.world, i)),
                                    [&, i] { return encode_png(weights_of(terrain.maps, i)); }));
    }
  }

  [[nodiscard]] Json numbers(const BakeContext& context) const override {
    return {{"scale", json_of(scale_of(context))}, {"location", json_of(location_of(context))}};
  }

  [[nodiscard]] std::string height_steps(const BakeContext& context) const override {
    const Landscape landscape = landscape_for(context);
    const DVec3 scale = scale_of(context);
    const DVec3 corner = location_of(context);
    return fmt::format(
        R"(1. In Landscape mode choose Manage > New > Import from File, and pick `height.png`. Leave Flip Y Axis off.
2. Type all of these but the location, and import. To have layers, read the next section first.
3. Select the landscape, and set its location in the Details panel. The import panel's own Location is of the middle.

| Setting | Value |
|---|---|
| Section Size | {0}x{0} Quads |
| Sections Per Component | 2x2 Sections |
| Number of Components | {1} x {1} |
| Overall Resolution | {2} x {2} |
| Scale | X {3:.9g}, Y {4:.9g}, Z {5:.9g} |
| Location | X {6:.9g}, Y {7:.9g}, Z {8:.9g} |
)",
        landscape.section_quads, landscape.components, landscape.quads() + 1, scale.x, scale.y, scale.z, corner.x,
        corner.y, corner.z);
  }

  [[nodiscard]] std::string layer_steps(const BakeContext& /*context*/) const override {
    return R"(1. Make a material with a Landscape Layer Blend node that has a weight-blended layer for each row below. For texture
   coordinates, divide the world position's X and Y by 100 times the metres across. The normal maps are green-down.
   Import any `_roughness.png` with sRGB off, and blend those into Roughness.
2. Choose that material in the import panel. For each layer create a weight-blended Layer Info, and pick the file in
   `weights/` that has the name of its textures.
)";
  }

  [[nodiscard]] std::string mesh_steps(const BakeContext& context, std::string_view files) const override {
    const DVec3 place = frame_for(*this, context).point(context.atlas.origin);
    return fmt::format("Choose File > Import Into Level for {}.\nSet Location to X {:.9g}, Y {:.9g}, Z {:.9g}.\n",
                       files, place.x, place.y, place.z);
  }

  [[nodiscard]] std::string object_steps() const override {
    return R"(`objects.json` here is in Unreal's axes, in centimetres from its origin. Import the models as static meshes. For each
object, add an instance of its rule's model with `FTransform(FQuat(rotation), FVector(position), FVector(scale))`; the
numbers are in the order that those constructors take.
)";
  }

 private:
  /// The actor's scale. Unreal puts a sample (value - 32768) / 128 times the Z scale above the actor.
  static DVec3 scale_of(const BakeContext& context) {
    const auto quads = static_cast<double>(landscape_for(context).quads());
    const double span = context.heights.width();
    return {100 * context.atlas.area.across.width() / quads, 100 * context.atlas.area.down.width() / quads,
            span > 0 ? 100 * span * 128 / 65535 : 1};
  }

  /// The actor's location: the north-west corner, at the height of the sample value 32768.
  [[nodiscard]] DVec3 location_of(const BakeContext& context) const {
    const Area& area = context.atlas.area;
    return frame_for(*this, context).point({area.across.low, context.heights.low, area.down.low}) +
           DVec3(0, 0, 256 * scale_of(context).z);
  }
};

}  // namespace

const Importer& unreal_importer() {
  static const Unreal importer;
  return importer;
}

}  // namespace knoll
