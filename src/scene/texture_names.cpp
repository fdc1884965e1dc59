#include "scene/texture_names.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include "base/diagnostic.hpp"

namespace knoll {
namespace {

MapRole role_of_word(const std::string& word) {
  constexpr std::array<std::pair<MapRole, std::string_view>, 6> spellings{{
      {MapRole::color, " color colour col basecolor basecolour albedo diff diffuse "},
      {MapRole::normal, " normal nor nrm norm normalgl norgl normalogl normalopengl "},
      {MapRole::normal_directx, " normaldx nordx nrmdx normaldirectx "},
      {MapRole::occlusion, " ao occlusion ambientocclusion occ "},
      {MapRole::roughness, " roughness rough rgh "},
      {MapRole::packed, " arm orm "},
  }};
  for (const auto& [role, words] : spellings) {
    if (words.find(" " + word + " ") != std::string_view::npos) return role;
  }
  return MapRole::unknown;
}

struct MapName {
  MapRole role = MapRole::unknown;
  std::vector<std::string> rest;  ///< The folder, and the words that do not name the role.
};

/// The last word that names a role counts, since a set may be called "rough_plaster".
MapName parse_map_name(const std::string& path) {
  const std::size_t start = path.find_last_of("/\\") + 1;
  std::vector<std::string> words{path.substr(0, start), ""};
  for (const char letter : lower_case(path.substr(start, path.rfind('.') - start))) {
    if (std::string_view("_-. ").find(letter) == std::string_view::npos) {
      words.back() += letter;
    } else {
      words.emplace_back();
    }
  }
  for (auto end = words.end(); end != words.begin() + 1; --end) {
    for (const int count : {2, 1}) {
      if (end - words.begin() <= count) continue;
      const MapRole role = role_of_word(count == 2 ? end[-2] + end[-1] : end[-1]);
      if (role == MapRole::unknown) continue;
      words.erase(end - count, end);
      return {role, std::move(words)};
    }
  }
  return {};
}

}  // namespace

MapRole role_by_name(const std::string& path) { return parse_map_name(path).role; }

std::map<MapRole, std::string> texture_set_of(const std::string& path, std::span<const std::string> paths) {
  const MapName own = parse_map_name(path);
  std::map<MapRole, std::string> set;
  if (own.role == MapRole::unknown) return set;
  // Where a map comes in several formats, that of the given file wins.
  const std::string extension = path.substr(std::min(path.rfind('.'), path.size()));
  for (const std::string& other : paths) {
    const MapName name = parse_map_name(other);
    if (name.rest == own.rest && (!set.contains(name.role) || other.ends_with(extension))) set[name.role] = other;
  }
  return set;
}

}  // namespace knoll
