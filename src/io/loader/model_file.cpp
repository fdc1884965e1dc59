#include "io/loader/model_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>

#include "io/gltf/container.hpp"
#include "io/gltf/reader.hpp"
#include "io/meshes/model_levels.hpp"

namespace knoll {
namespace {

struct UnreadModelFormat {
  std::string_view noun;
  std::string_view extensions;  ///< Each is followed by a space.
  std::string_view start;       ///< What such a file begins with; empty if that varies.
  std::string_view advice;
};

constexpr std::string_view through_blender = "import it in Blender, and export it as glTF 2.0 (.glb)";
constexpr std::string_view from_its_program = "open it in the program that made it, and export it as glTF 2.0 (.glb)";

constexpr std::array<UnreadModelFormat, 16> unread_model_formats{{
    {"a Git LFS pointer", "", "version https://git-lfs", "fetch the file itself with 'git lfs pull'"},
    {"a web page", "", "<!DOCTYPE html", "download the file itself, and not the page about it"},
    {"an FBX file", ".fbx ", "Kaydara FBX", through_blender},
    {"a Wavefront OBJ file", ".obj .mtl ", "", through_blender},
    {"a Blender file", ".blend .blend1 ", "BLENDER", "open it in Blender, and export it as glTF 2.0 (.glb)"},
    {"a COLLADA file", ".dae ", "", through_blender},
    {"an STL file", ".stl ", "", through_blender},
    {"a PLY file", ".ply ", "ply\n", through_blender},
    {"a USD file", ".usd .usda .usdc .usdz ", "PXR-USDC", through_blender},
    {"an Alembic file", ".abc ", "Ogawa", through_blender},
    {"a 3ds Max file", ".3ds .max ", "", from_its_program},
    {"a Maya file", ".ma .mb ", "", from_its_program},
    {"a SketchUp file", ".skp ", "", from_its_program},
    {"a MagicaVoxel file", ".vox ", "VOX ",
     "export it from MagicaVoxel as OBJ, and convert that to glTF 2.0 (.glb) in Blender"},
    {"an engine's asset", ".uasset .prefab .unitypackage .tscn .tres ", "", from_its_program},
    {"an archive", ".zip .7z .rar ", "PK\x03\x04", "unpack it, and name the .glb or .gltf file in it"},
}};

}  // namespace

Result<Model> decode_model(std::string_view bytes, const std::filesystem::path& path) {
  if (gltf::looks_like_gltf(bytes)) return decode_gltf(bytes, path.parent_path()).map(with_levels);
  const std::string extension = lower_case(path.extension().string());
  const auto format = std::ranges::find_if(unread_model_formats, [&](const UnreadModelFormat& own) {
    return (!own.start.empty() && bytes.starts_with(own.start)) ||
           (!extension.empty() && own.extensions.find(extension + " ") != std::string_view::npos);
  });
  if (format == unread_model_formats.end()) return failure("it is not a glTF file", std::string(from_its_program));
  return failure(fmt::format("it is {}, and Knoll reads models only from glTF", format->noun),
                 std::string(format->advice));
}

}  // namespace knoll
