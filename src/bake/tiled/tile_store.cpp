#include "bake/tiled/tile_store.hpp"

#include <algorithm>
#include <bit>
#include <fstream>

#include "bake/store/output_folder.hpp"
#include "base/hash.hpp"
#include "io/files.hpp"

namespace knoll {
namespace {

namespace fs = std::filesystem;

/// The bits of a tile's lowest and highest heights, and a checksum that detects a partly written file.
using HeightRecord = std::array<std::uint64_t, 3>;

HeightRecord record_of(const Range& heights) {
  const auto low = std::bit_cast<std::uint64_t>(heights.low);
  const auto high = std::bit_cast<std::uint64_t>(heights.high);
  return {low, high, Random{low}.with(high).bits};
}

std::vector<std::string> names_of(const std::vector<OutputFile>& files) {
  std::vector<std::string> names(files.size());
  std::ranges::transform(files, names.begin(), &OutputFile::name);
  return names;
}

}  // namespace

TileStore::TileStore(fs::path folder, std::string bake, const TiledAtlas& tiles, bool force)
    : folder_(std::move(folder)),
      hidden_(folder_ / ".knoll-tiles" / bake),
      bake_(std::move(bake)),
      tiles_(tiles),
      force_(force) {
  const std::optional<Listing> earlier = read_listing(folder_);
  is_occupied_ = earlier && earlier->bake != bake_;
}

Status TileStore::check(const std::vector<OutputFile>& shared) const {
  // Shared files that no manifest lists yet still belong to this bake if another shard is moving them into place, or
  // was killed while doing so.
  std::error_code ignored;
  const auto is_finishing = [&] { return fs::exists(hidden_ / "lock", ignored) || complete_bake_in(folder_); };
  const Status status = OutputFolder(folder_).check(names_of(shared), force_);
  return status || is_finishing() ? Status() : status;
}

Status TileStore::open() const {
  std::error_code error;
  fs::create_directories(hidden_, error);
  if (error) return file_failure("write in", folder_, error);
  return {};
}

fs::path TileStore::folder_for(std::size_t tile) const {
  return (is_occupied_ ? hidden_ : folder_) / tiles_.name(tile);
}

std::optional<Listing> TileStore::complete_bake_in(const fs::path& folder) const {
  std::optional<Listing> listing = read_listing(folder);
  std::error_code ignored;
  const auto is_there = [&](const std::string& name) { return fs::exists(folder / name, ignored); };
  return listing && listing->bake == bake_ && std::ranges::all_of(listing->files, is_there) ? listing : std::nullopt;
}

std::optional<Listing> TileStore::done(std::size_t tile) const {
  // Look in the hidden folder first. Tiles move from there into place, so one that moves meanwhile is still found.
  const std::optional<Listing> waiting = complete_bake_in(hidden_ / tiles_.name(tile));
  return waiting ? waiting : complete_bake_in(folder_ / tiles_.name(tile));
}

bool TileStore::is_done(std::size_t tile) const { return done(tile).has_value(); }

std::optional<Range> TileStore::heights_of_done() const {
  for (std::size_t tile = 0; tile < tiles_.size(); ++tile) {
    if (const std::optional<Listing> listing = done(tile)) return listing->heights;
  }
  return {};
}

void TileStore::cache_heights(std::size_t tile, const Range& heights) const {
  const auto bytes = std::bit_cast<std::array<char, sizeof(HeightRecord)>>(record_of(heights));
  std::ofstream(hidden_ / (tiles_.name(tile) + ".heights"), std::ios::binary).write(bytes.data(), bytes.size());
}

std::optional<Range> TileStore::cached_heights(std::size_t tile) const {
  std::array<char, sizeof(HeightRecord)> bytes{};
  std::ifstream(hidden_ / (tiles_.name(tile) + ".heights"), std::ios::binary).read(bytes.data(), bytes.size());
  const auto record = std::bit_cast<HeightRecord>(bytes);
  const Range heights{std::bit_cast<double>(record[0]), std::bit_cast<double>(record[1])};
  return record == record_of(heights) ? std::optional(heights) : std::nullopt;
}

Result<Listing> TileStore::put_in_place(std::size_t tile) const {
  const fs::path place = folder_ / tiles_.name(tile);
  std::error_code error;
  if (const std::optional<Listing> listing = complete_bake_in(place)) {
    fs::remove_all(place / ".knoll-draft", error);  // Left if a shard was killed just after its commit.
    return *listing;
  }
  const fs::path waiting = hidden_ / tiles_.name(tile);
  const std::optional<Listing> listing = complete_bake_in(waiting);
  if (!listing) return file_failure("read", place, std::make_error_code(std::errc::no_such_file_or_directory));
  OutputFolder folder(place);
  if (const Status status = folder.open(listing->files, force_); !status) return failure(status);
  // Link or copy rather than move, so that the hidden tile stays complete if the process is killed.
  for (const std::string& name : listing->files) {
    fs::create_hard_link(waiting / name, folder.draft_of(name), error);
    if (error) fs::copy_file(waiting / name, folder.draft_of(name), error);
    if (error) return file_failure("write", place / name, error);
  }
  return folder.commit(listing->text).map([&] { return *listing; });
}

Status TileStore::write_manifest(const std::vector<OutputFile>& shared, const Describe& describe) const {
  OutputFolder folder(folder_);
  Status status = folder.open(names_of(shared), force_);
  for (const OutputFile& file : shared)
    status = status.and_then([&] { return file.write(folder.draft_of(file.name)); });
  if (!status) return status;
  std::vector<std::string> files = folder.drafted();
  Range heights;
  for (std::size_t tile = 0; tile < tiles_.size(); ++tile) {
    Result<Listing> listing = put_in_place(tile);
    if (!listing) return failure(listing);
    heights = listing->heights;
    listing->files.emplace_back(manifest_name);
    for (const std::string& name : listing->files) files.push_back(tiles_.name(tile).append("/").append(name));
  }
  remove_other_tiles();
  return folder.commit(describe(heights, files));
}

/// Removes the tiles of other bakes. If such a bake never finished, no top-level manifest lists its tiles, so they are
/// found by their own manifests.
void TileStore::remove_other_tiles() const {
  std::vector<std::string> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    const std::string name = entry.path().filename().string();
    std::optional<Listing> listing = name.starts_with("tile_") ? read_listing(entry.path()) : std::nullopt;
    if (!listing || listing->bake.empty() || listing->bake == bake_) continue;
    listing->files.emplace_back(manifest_name);
    for (const std::string& file : listing->files) files.push_back(std::string(name).append("/").append(file));
  }
  remove_baked(folder_, files);
}

Result<Listing> TileStore::finish(const std::vector<OutputFile>& shared, const Describe& describe) const {
  // Another shard may finish and remove the lock file meanwhile. That is harmless, since its manifest is found below.
  static_cast<void>(open());
  const FileLock lock(hidden_ / "lock", FileLock::Wait::yes);
  if (!complete_bake_in(folder_)) {
    if (const Status status = write_manifest(shared, describe); !status) return failure(status);
  }
  std::error_code ignored;
  fs::remove_all(hidden_.parent_path(), ignored);
  if (std::optional<Listing> listing = read_listing(folder_)) return std::move(*listing);
  return file_failure("read", folder_ / manifest_name, std::make_error_code(std::errc::io_error));
}

}  // namespace knoll
