#pragma once

#include "bake/job/baking.hpp"
#include "bake/scene/objects.hpp"
#include "io/json.hpp"

namespace knoll {

/// The samples of an engine's terrain, on both edges of a flat area.
struct TerrainGrid {
  Area area;
  std::size_t width = 0;
  std::size_t rows = 0;
};

/// What one engine needs. Its terrain is for flat worlds only; any other ground goes in as a mesh.
class Importer {
 public:
  struct Conventions {
    std::string_view title;
    Frame frame;                  ///< With no origin.
    bool is_half_turned = false;  ///< Its glTF importer leaves a model facing the other way from `frame`.
    bool is_green_down = false;   ///< In normal maps.
    bool packs_layers = false;    ///< Its layers have one size, with height and roughness as alpha.
    bool shuns_digits = false;    ///< In the names of layers' files.
  };

  virtual ~Importer() = default;

  [[nodiscard]] virtual Conventions conventions() const = 0;
  [[nodiscard]] virtual TerrainGrid grid(const Baking& baking) const = 0;
  /// Heights and weights. `terrain` is of `grid`, and this says what more it must hold.
  virtual void list_terrain(const Baking& baking, FileList::Sampling& terrain, FileList& list) const = 0;
  /// The members of `terrain` in the manifest.
  [[nodiscard]] virtual Json numbers(const Baking& baking) const = 0;

  /// Parts of IMPORT.md. Each is told only if its files are there.
  [[nodiscard]] virtual std::string height_steps(const Baking& baking) const = 0;
  [[nodiscard]] virtual std::string layer_steps(const Baking& baking) const = 0;
  /// `files` are glTFs that are relative to the origin of the atlas.
  [[nodiscard]] virtual std::string mesh_steps(const Baking& baking, std::string_view files) const = 0;
  [[nodiscard]] virtual std::string object_steps() const = 0;
};

const Importer& unity_importer();
const Importer& unreal_importer();
const Importer& godot_importer();

/// The cells along the longer side that a terrain should have at least: a little under those of the bake, since
/// engines' sizes lie just under round ones. It is the same for all tiles.
double cells_to_keep(const Baking& baking);

/// The engine's axes, around the origin of the whole bake.
Frame frame_for(const Importer& importer, const Baking& baking);

/// What a material's files are called, without an ending.
std::string layer_name(const Importer& importer, const World& world, std::size_t material);

}  // namespace knoll
