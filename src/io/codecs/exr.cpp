#include "io/codecs/exr.hpp"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfXdr.h>

#include <array>

#include "base/assert.hpp"
#include "io/codecs/raster_size.hpp"
#include "io/files.hpp"

namespace knoll {
namespace {

namespace fs = std::filesystem;
using ChannelNames = std::vector<std::string>;

/// Reads only the header, so that the size can be checked before the library allocates memory for the image.
Imf::Header header_of(const fs::path& path) {
  Imf::StdIFStream stream(path.string().c_str());
  int magic = 0;
  int version = 0;
  Imf::Xdr::read<Imf::StreamIO>(stream, magic);
  Imf::Xdr::read<Imf::StreamIO>(stream, version);
  Imf::Header header;
  header.readFrom(stream, version);
  return header;
}

ChannelNames channels_to_read(const Imf::ChannelList& list) {
  if (list.begin() == list.end()) return {};
  const std::string first = list.begin().name();
  // A renderer puts the name of a layer before each channel's own.
  for (const std::string& layer : {std::string(), first.substr(0, first.rfind('.') + 1)}) {
    const auto has = [&](const char* name) { return list.findChannel(layer + name) != nullptr; };
    ChannelNames names;
    if (has("R") && has("G") && has("B")) names = {layer + "R", layer + "G", layer + "B"};
    for (const char* name : {"Y", "R", "Z"}) {
      if (names.empty() && has(name)) names = {layer + name};
    }
    if (names.empty()) continue;
    if (has("A")) names.push_back(layer + "A");
    return names;
  }
  return {first};
}

Imf::FrameBuffer frame_of(const Grid<float>& grid, const ChannelNames& names, const Imath::V2i& corner) {
  Imf::FrameBuffer frame;
  const std::size_t stride = grid.channels * sizeof(float);
  for (std::size_t channel = 0; channel < names.size(); ++channel) {
    frame.insert(names[channel],
                 Imf::Slice::Make(Imf::FLOAT, &grid.at(0, 0, channel), corner, static_cast<std::int64_t>(grid.width),
                                  static_cast<std::int64_t>(grid.rows), stride, stride * grid.width));
  }
  return frame;
}

Result<Raster> read_or_throw(const fs::path& path) {
  const Imf::Header header = header_of(path);
  const Imath::Box2i& window = header.dataWindow();
  const auto side = [](std::int64_t low, std::int64_t high) {
    return static_cast<std::size_t>(std::max<std::int64_t>(high - low + 1, 0));
  };
  const std::size_t width = side(window.min.x, window.max.x);
  if (const Status size = check_raster_size(width, side(window.min.y, window.max.y)); !size) return failure(size);
  const ChannelNames names = channels_to_read(header.channels());
  if (names.empty()) return failure("the EXR has no channels");

  Imf::InputFile file(path.string().c_str(), 0);
  const auto read_rows = [&](int first, int last) {
    Grid<float> grid(width, side(first, last), names.size());
    file.setFrameBuffer(frame_of(grid, names, {window.min.x, first}));
    file.readPixels(first, last);
    return grid;
  };
  // Either the first or the last row is stored at the end of the file. Reading both makes a truncated file fail before
  // the large allocation.
  for (const int row : {window.min.y, window.max.y}) read_rows(row, row);
  return Raster{.samples = read_rows(window.min.y, window.max.y), .bits = 32, .is_metres = true};
}

/// Strips the quoted file name from the start of an OpenEXR error message.
std::string_view cause_of(const Iex::BaseExc& error) {
  const std::string_view message = error.what();
  const std::size_t name_end = message.rfind("\". ");
  return name_end == std::string_view::npos ? message : message.substr(name_end + 3);
}

}  // namespace

Result<Raster> read_exr(const fs::path& path) {
  try {
    return read_or_throw(path);
  } catch (const Iex::BaseExc& error) {
    return failure(fmt::format("the EXR is truncated or damaged: {}", cause_of(error)), "save or download it again");
  }
}

Status write_exr(const fs::path& path, const Grid<float>& grid) {
  KNOLL_ASSERT(grid.channels >= 1 && grid.channels <= 4);
  const std::array<ChannelNames, 4> by_count{{{"Y"}, {"Y", "A"}, {"R", "G", "B"}, {"R", "G", "B", "A"}}};
  const ChannelNames& names = by_count.at(grid.channels - 1);
  // OpenEXR finishes a file in a destructor that hides failures, so encode to memory and write the bytes separately.
  Imf::StdOSStream bytes;
  try {
    Imf::Header header(static_cast<int>(grid.width), static_cast<int>(grid.rows));
    for (const std::string& name : names) header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    Imf::OutputFile file(bytes, header, 0);
    file.setFrameBuffer(frame_of(grid, names, {0, 0}));
    file.writePixels(static_cast<int>(grid.rows));
  } catch (const Iex::BaseExc& error) {
    return failure(fmt::format("cannot encode an EXR: {}", cause_of(error)));
  }
  return write_file(path, bytes.str());
}

}  // namespace knoll
