#include "bake/store/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "base/hash.hpp"
#include "io/files.hpp"
#include "io/json.hpp"

namespace knoll {
namespace {

/// Null if there is no such member.
const Json& member(const Json& object, const char* key) {
  static const Json none;
  return object.contains(key) ? object[key] : none;
}

/// It covers the values and not the layout, so that a tool which only changes line endings makes no difference.
std::string digest_of_manifest(Json manifest) {
  manifest.erase("digest");
  Digest digest;
  digest.add(json_text(manifest));
  return fmt::format("{:016x}", digest.value());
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
  listing.is_edited = manifest.contains("digest") && manifest["digest"] != digest_of_manifest(manifest);
  const Json& digests = member(manifest, "digests");
  std::size_t index = 0;
  for (const Json& file : manifest["files"]) {
    const bool has_digest = digests.is_array() && index < digests.size();
    if (is_inner_path(text_of(file)))
      listing.files.push_back({text_of(file), has_digest ? text_of(digests[index]) : ""});
    ++index;
  }
  return listing;
}

std::string with_listing(Json manifest, const std::vector<BakedFile>& files) {
  manifest["files"] = names_of(files);
  Json& digests = manifest["digests"] = Json::array();
  for (const BakedFile& file : files) digests.push_back(file.digest);
  manifest["digest"] = digest_of_manifest(manifest);
  return json_text(manifest, 2) + "\n";
}

Result<std::string> digest_of_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string piece(65536, '\0');
  Digest digest;
  while (file) {
    file.read(piece.data(), static_cast<std::streamsize>(piece.size()));
    digest.add(std::string_view(piece).substr(0, static_cast<std::size_t>(file.gcount())));
  }
  if (!file.eof()) return file_failure("read", path, {errno, std::generic_category()});
  return fmt::format("{:016x}", digest.value());
}

std::vector<std::string> names_of(const std::vector<BakedFile>& files) {
  std::vector<std::string> names(files.size());
  std::ranges::transform(files, names.begin(), &BakedFile::name);
  return names;
}

bool is_inner_path(std::string_view name) {
  using namespace std::string_view_literals;
  return !name.empty() && name[0] != '.' && name[0] != '/' && name.find("/.") == std::string_view::npos &&
         name.find_first_of("\\:\0"sv) == std::string_view::npos;
}

}  // namespace knoll
