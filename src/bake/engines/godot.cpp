// Godot has Knoll's axes. Its terrain is the add-on Terrain3D, whose cells are square and whose regions share no edge.

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "bake/engines/importer.hpp"
#include "io/codecs/exr.hpp"

namespace knoll {
namespace {

/// How a bake or a tile is laid out in Terrain3D's square regions.
struct Regions {
  std::size_t side = 0;  ///< Samples along a region.
  std::size_t width = 0;
  std::size_t rows = 0;
  double spacing = 0;
  DVec2 offset{0};  ///< Of the first sample from the whole bake's origin, in metres.
};

/// The smallest region size at which `samples` fit into 16 regions, which is as far as Terrain3D's grid reaches from
/// the origin.
std::size_t region_side(double samples) {
  std::size_t side = samples > 128 ? 256 : 64;
  while (16 * static_cast<double>(side) < samples && side < 2048) side *= 2;
  return side;
}

Regions regions_for(const BakeContext& context) {
  const Atlas& atlas = context.atlas;
  const DVec2 size(atlas.area.across.width(), atlas.area.down.width());
  if (context.tile) {
    // A tile leaves its last row and column to its neighbours.
    const std::size_t cells = *context.options.tile;
    const Sheet& whole = context.tile->whole.map;
    const std::size_t largest = std::size_t{1} << std::countr_zero(cells);
    return {std::min(largest, std::max<std::size_t>(
                                  256, region_side(static_cast<double>(std::max(whole.width, whole.rows) - 1)))),
            std::max<std::size_t>(atlas.map.width - 1, 2), std::max<std::size_t>(atlas.map.rows - 1, 2), whole.spacing,
            DVec2(context.tile->column * cells, context.tile->row * cells) * whole.spacing};
  }
  const std::size_t side = region_side(min_terrain_cells(context));
  const double samples = std::ceil(min_terrain_cells(context) / static_cast<double>(side)) * static_cast<double>(side);
  const double spacing = std::max(size.x, size.y) / (samples - 1);
  const auto along = [&](double metres) {
    return static_cast<std::size_t>(std::max(std::ceil(metres / spacing - 1e-6), 1.0)) + 1;
  };
  return {side, along(size.x), along(size.y), spacing};
}

/// Writes an RGB EXR, of which Terrain3D reads the red channel. `at(i)` returns the 32 bits of sample i, as a float or
/// as an integer.
template <class At>
Status write_bits(const std::filesystem::path& path, const Sheet& sheet, const At& at) {
  Grid<float> image(sheet.width, sheet.rows, 3);
  for (std::size_t i = 0; i < image.values.size(); ++i) image.values[i] = std::bit_cast<float>(at(i / 3));
  return write_exr(path, image);
}

/// Packs a sample of Terrain3D's control map: the strongest material in bits 27 to 31, the second strongest in bits 22
/// to 26, and the share of the second in bits 14 to 21.
std::uint32_t control_at(const Maps& maps, std::size_t sample) {
  const auto weight = [&](std::uint32_t material) -> std::uint32_t {
    return maps.splats[material / 4].values[4 * sample + material % 4];
  };
  std::uint32_t base = 0;
  std::uint32_t overlay = 1;
  for (std::uint32_t material = 1; material < 4 * maps.splats.size(); ++material) {
    if (weight(material) > weight(base)) {
      overlay = std::exchange(base, material);
    } else if (weight(material) > weight(overlay)) {
      overlay = material;
    }
  }
  const std::uint32_t blend = 255 * weight(overlay) / (weight(base) + weight(overlay));
  return base << 27U | (blend > 0 ? overlay : base) << 22U | blend << 14U;
}

class Godot final : public Importer {
 public:
  [[nodiscard]] Conventions conventions() const override {
    return {.title = "Godot", .frame = {}, .packs_layers = true, .collider_suffix = "-colonly"};
  }

  [[nodiscard]] TerrainGrid grid(const BakeContext& context) const override {
    const Regions regions = regions_for(context);
    const DVec2 first = DVec2(context.anchor().x, context.anchor().z) + regions.offset;
    const DVec2 last = first + DVec2(regions.width - 1, regions.rows - 1) * regions.spacing;
    return {{{first.x, last.x}, {first.y, last.y}}, regions.width, regions.rows};
  }

  void list_terrain(const BakeContext& context, FileList::Sampling& terrain, FileList& list) const override {
    terrain.wanted.splats = context.wants("splat");
    // Godot's heights are floats, so its own sampling need not widen the range of the 16-bit heightmaps.
    terrain.is_in_range = &terrain == &list.samplings.front();
    const auto add = [&](std::string name, auto at) {
      list.images.push_back({std::move(name), [&terrain, at](const std::filesystem::path& path) {
                               return write_bits(path, terrain.sheet, at);
                             }});
    };
    if (context.wants("height")) add("godot/height.exr", [&](std::size_t i) { return terrain.maps.heights.values[i]; });
    if (context.wants("splat")) add("godot/control.exr", [&](std::size_t i) { return control_at(terrain.maps, i); });
  }

  [[nodiscard]] Json numbers(const BakeContext& context) const override {
    const Regions regions = regions_for(context);
    return {{"region_size", regions.side},
            {"vertex_spacing", regions.spacing},
            {"position", {regions.offset.x, regions.offset.y}}};
  }

  [[nodiscard]] std::string height_steps(const BakeContext& context) const override {
    const Regions regions = regions_for(context);
    const double reach =
        std::max(regions.offset.x, regions.offset.y) / regions.spacing / static_cast<double>(regions.side);
    return fmt::format(
        R"(In place of the meshes' ground, in Godot 4 with the add-on Terrain3D:

1. Open `addons/terrain_3d/tools/importer.tscn`, and select its Importer node.
2. Type these, and click Run Import.
3. Set Destination Directory, and click Save To Disk. Give your own Terrain3D node that Data Directory, and the same
   Vertex Spacing.

| Setting | Value |
|---|---|
| Region Size | {} |
| Vertex Spacing | {:.9g} |
| Height File Name | `height.exr`, of {} x {} samples in metres |
| Import Position | X {:.9g}, Y {:.9g} |
| Import Scale | 1 |
| Height Offset | 0 |
{}{}{})",
        regions.side, regions.spacing, regions.width, regions.rows, std::ceil(regions.offset.x),
        std::ceil(regions.offset.y),
        regions.spacing < 0.25 || regions.spacing > 100
            ? "\nTerrain3D's slider for the spacing runs from 0.25 to 100. Bake at another --resolution to fit it.\n"
            : "",
        reach > 15.5 ? "\nTerrain3D reaches 16 regions from the origin, and this tile lies beyond. Move all tiles, "
                       "and the objects, west and north by whole regions.\n"
                     : "",
        std::max(regions.offset.x, regions.offset.y) > 8192
            ? "\nThe importer holds Import Position within 8192. Raise that limit in `importer.gd` first.\n"
            : "");
  }

  [[nodiscard]] std::string layer_steps(const BakeContext& /*context*/) const override {
    return R"(1. Before Run Import, set Control File Name to `control.exr`. It has the two strongest materials of each sample.
2. In Terrain3D's asset dock add a texture for each row below, in order, with a UV Scale of one over the metres across.
   The colour's alpha is height, and the normal map's is roughness.
)";
  }

  [[nodiscard]] std::string mesh_steps(const BakeContext& context, std::string_view files) const override {
    const DVec3 place = frame_for(*this, context).point(context.atlas.origin);
    return fmt::format(
        "Copy {} into the project, and drag from there into a scene.\nSet Position to X {:.9g}, Y {:.9g}, Z {:.9g}.\n",
        files, place.x, place.y, place.z);
  }

  [[nodiscard]] std::string object_steps() const override {
    return R"(`world.glb` has the objects already. To put them on a terrain instead, read `objects.json` here, which is in metres from
the engine's origin. Give a MultiMesh of each rule's model the transforms
`Transform3D(Basis(Quaternion(rotation)).scaled(Vector3.ONE * scale), Vector3(position))`, with the numbers in order.
)";
  }
};

}  // namespace

const Importer& godot_importer() {
  static const Godot importer;
  return importer;
}

}  // namespace knoll
