#include "io/grids/vox.hpp"

#include <fmt/format.h>

#include <limits>

#include "base/bytes.hpp"

namespace knoll {
namespace {

template <class... Numbers>
std::string words(Numbers... numbers) {
  ByteWriter writer;
  (writer.put(static_cast<std::int32_t>(numbers)), ...);
  return writer.bytes();
}

std::string text(const std::string& letters) { return words(letters.size()) + letters; }

void add_chunk(std::string& file, std::string_view id, const std::string& content,
               std::span<const std::byte> more = {}) {
  file.append(id).append(words(content.size() + more.size(), 0)).append(content);
  file.append(reinterpret_cast<const char*>(more.data()), more.size());
}

/// The content of an nTRN chunk with no attributes and one frame. Its child is the next node.
std::string transform(std::size_t node, int layer, const std::string& frame) {
  return words(node, 0, node + 1, -1, layer, 1) + frame;
}

}  // namespace

Result<std::string> encode_vox(std::span<const VoxModel> models, std::span<const std::array<std::uint8_t, 3>> colors) {
  std::size_t bytes = 2048;
  for (const VoxModel& model : models) bytes += 256 + 4 * model.voxels.size();
  if (bytes > std::numeric_limits<std::int32_t>::max())
    return failure("the .vox file would be over that format's limit of 2 GiB",
                   "ask for a lower --resolution, or leave it out with --only");
  std::string file = "VOX " + words(150) + "MAIN" + words(0, 0);
  const std::size_t header = file.size();
  file.reserve(bytes);
  // Node 0 is the root transform and node 1 a group. Model i has the transform node 2 + 2i and the shape node 3 + 2i.
  std::string group = words(1, 0, models.size());
  for (std::size_t i = 0; i < models.size(); ++i) {
    add_chunk(file, "SIZE", words(models[i].size[0], models[i].size[1], models[i].size[2]));
    add_chunk(file, "XYZI", words(models[i].voxels.size()), std::as_bytes(std::span(models[i].voxels)));
    group += words(2 + 2 * i);
  }
  add_chunk(file, "nTRN", transform(0, -1, words(0)));
  add_chunk(file, "nGRP", group);
  for (std::size_t i = 0; i < models.size(); ++i) {
    const auto middle = [&](std::size_t axis) { return models[i].corner[axis] + models[i].size[axis] / 2; };
    const std::string frame =
        words(1).append(text("_t")).append(text(fmt::format("{} {} {}", middle(0), middle(1), middle(2))));
    add_chunk(file, "nTRN", transform(2 + 2 * i, 0, frame));
    add_chunk(file, "nSHP", words(3 + 2 * i, 0, 1, i, 0));
  }
  std::array<std::array<std::uint8_t, 4>, 256> palette{};
  for (std::size_t i = 0; i < colors.size(); ++i) palette.at(i) = {colors[i][0], colors[i][1], colors[i][2], 255};
  add_chunk(file, "RGBA", "", std::as_bytes(std::span(palette)));
  return file.replace(header - 4, 4, words(file.size() - header));
}

}  // namespace knoll
