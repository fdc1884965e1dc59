#include "bake/store/listing.hpp"

#include "io/files.hpp"
#include "io/json.hpp"

namespace knoll {
namespace {

/// Null if there is no such member.
const Json& member(const Json& object, const char* key) {
  static const Json none;
  return object.contains(key) ? object[key] : none;
}

}  // namespace

std::optional<Listing> read_listing(const std::filesystem::path& folder) {
  std::string text = read_file(folder / manifest_name, std::size_t{256} << 20U).value_or("");
  const Json manifest = Json::parse(text, nullptr, false);
  if (!manifest.contains("format") || !manifest.contains("files")) return {};
  const auto text_of = [](const Json& value) { return value.is_string() ? value.get<std::string>() : ""; };
  const auto height = [&](const char* key) {
    const Json& value = member(member(manifest, "height"), key);
    return value.is_number() ? value.get<double>() : 0;
  };
  Listing listing{
      std::move(text), text_of(member(member(manifest, "tiles"), "bake")), {}, {height("min"), height("max")}};
  for (const Json& file : manifest["files"]) {
    if (is_inner_path(text_of(file))) listing.files.push_back(text_of(file));
  }
  return listing;
}

bool is_inner_path(std::string_view name) {
  using namespace std::string_view_literals;
  return !name.empty() && name[0] != '.' && name[0] != '/' && name.find("/.") == std::string_view::npos &&
         name.find_first_of("\\:\0"sv) == std::string_view::npos;
}

}  // namespace knoll
