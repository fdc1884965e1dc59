#include "paint/texture_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <utility>

#include "scene/texture_names.hpp"

namespace knoll {
namespace {

Image one_channel(const Image& image, std::size_t channel) {
  Image grey(image.width, image.rows);
  for (std::size_t i = 0; i < grey.values.size(); ++i)
    grey.values[i] = image.values[i * image.channels + (image.channels < 3 ? 0 : channel)];
  return grey;
}

void flip_green(Image& normals) {
  for (std::size_t i = 1; normals.channels >= 3 && i < normals.values.size(); i += normals.channels)
    normals.values[i] = static_cast<std::uint8_t>(255 - normals.values[i]);
}

}  // namespace

TextureSet load_textures(const MaterialSettings& settings, const Path& path, const Loader& loader,
                         Diagnostics& faults) {
  using Key = std::pair<std::string_view, const std::string*>;
  const std::array<Key, 4> keys{{{"color_map", &settings.color_map},
                                 {"normal_map", &settings.normal_map},
                                 {"occlusion_map", &settings.occlusion_map},
                                 {"roughness_map", &settings.roughness_map}}};
  const auto* const given =
      std::ranges::find_if(keys.data(), keys.data() + keys.size(), [](const Key& key) { return !key.second->empty(); });
  if (given == keys.data() + keys.size()) return {};
  std::map<MapRole, std::string> set;
  if (loader.neighbours) set = texture_set_of(*given->second, loader.neighbours(*given->second));

  // Gives the image and its file: the one that the key names, else the first of the set that has one of the roles.
  const auto load = [&](const Key& key, MapRole role, MapRole other_role) -> std::pair<Image, std::string> {
    const bool is_named = !key.second->empty();
    const std::string file = is_named ? *key.second : set[set[role].empty() ? other_role : role];
    if (file.empty()) return {};
    Result<Image> image = loader.image ? loader.image(file) : failure("the host gave no loader for images");
    if (image) return {std::move(*image), file};
    faults.push_back({.message = fmt::format("cannot use the texture '{}'{}: {}", file,
                                             is_named ? "" : ", of the same set", image.error()[0].message),
                      .hint = image.error()[0].hint,
                      .path = path / (is_named ? key : *given).first,
                      .severity = is_named ? Severity::error : Severity::warning});
    return {};
  };
  const auto load_grey = [&](const Key& key, MapRole role, std::size_t packed_channel) {
    auto [image, file] = load(key, role, MapRole::packed);
    return role_by_name(file) == MapRole::packed ? one_channel(image, packed_channel) : std::move(image);
  };
  Image color = load(keys[0], MapRole::color, MapRole::color).first;
  auto [normal, normal_file] = load(keys[1], MapRole::normal, MapRole::normal_directx);
  const bool is_named_directx = role_by_name(normal_file) == MapRole::normal_directx;
  if (settings.normal_style ? settings.normal_style == NormalStyle::directx : is_named_directx) flip_green(normal);
  return {std::move(color), std::move(normal), load_grey(keys[2], MapRole::occlusion, 0),
          load_grey(keys[3], MapRole::roughness, 1)};
}

}  // namespace knoll
