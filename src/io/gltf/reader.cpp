#include "io/gltf/reader.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "io/gltf/accessor.hpp"
#include "io/gltf/container.hpp"
#include "io/gltf/document.hpp"
#include "io/gltf/scene.hpp"

namespace knoll {
namespace {

/// Those about materials and lights that Knoll does not know change no shape, so they are passed over.
bool can_do_with(const std::string& extension) {
  constexpr std::array<std::string_view, 8> known{"KHR_texture_transform",
                                                  "KHR_mesh_quantization",
                                                  "KHR_draco_mesh_compression",
                                                  "EXT_meshopt_compression",
                                                  "EXT_mesh_gpu_instancing",
                                                  "EXT_texture_webp",
                                                  "MSFT_lod",
                                                  "KHR_lights_punctual"};
  return std::ranges::count(known, extension) > 0 || extension.starts_with("KHR_materials_");
}

}  // namespace

std::vector<std::filesystem::path> gltf_side_files(std::string_view bytes, const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> found;
  try {
    nlohmann::json file = gltf::open_container(bytes).json;
    for (const char* list : {"buffers", "images"}) {
      for (const nlohmann::json& entry : file[list]) {
        const std::string uri = entry.value("uri", "data:");
        if (!uri.starts_with("data:")) found.push_back(gltf::path_in_uri(uri, folder));
      }
    }
  } catch (const gltf::Damaged&) {
    return found;
  } catch (const nlohmann::json::exception&) {
    return found;
  }
  return found;
}

Result<Model> decode_gltf(std::string_view bytes, const std::filesystem::path& folder) {
  const std::string mend = "export it again as glTF 2.0";
  if (!gltf::looks_like_gltf(bytes)) return failure("it is not a glTF file", mend);
  try {
    gltf::Container container = gltf::open_container(bytes);
    for (const std::string& extension : container.json.value("extensionsRequired", std::vector<std::string>())) {
      if (can_do_with(extension)) continue;
      return failure(
          "it needs the extension " + extension + ", which Knoll does not read",
          mend + (extension.find("_texture_") == std::string::npos ? ", without that extension"
                                                                   : ", with its textures as PNG, JPEG or WebP"));
    }
    return gltf::read_scene(gltf::load_document(std::move(container), folder), folder);
  } catch (const gltf::Damaged& damage) {
    return failure(damage.what(), "check that it is whole and its other files are beside it, or " + mend);
  } catch (const nlohmann::json::exception& fault) {
    // The library's message starts with a code in brackets, and may quote a great deal of the file.
    const std::string_view text = fault.what();
    return failure("the glTF is damaged: " + std::string(text.substr(text.find(' ') + 1, 100)), mend);
  }
}

}  // namespace knoll
