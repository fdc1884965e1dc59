#include "view/stills/contact_sheet.hpp"

#include <algorithm>
#include <array>

#include "base/assert.hpp"
#include "base/diagnostic.hpp"

namespace knoll {
namespace {

constexpr std::size_t dot_size = 2;
constexpr std::size_t gap = 8;
constexpr std::size_t label_rows = 7 * dot_size + 12;

constexpr std::string_view letters = "0123456789-abcdefghijklmnopqrstuvwxyz";
/// A bitmap font of 5 by 7 dots for each of `letters`, stored row by row from the lowest bit.
constexpr std::array<std::uint64_t, letters.size()> glyphs{
    0x3A33AE62E, 0x3884210C4, 0x7C226422E, 0x3E107420F, 0x211F4A988, 0x3A3083C3F, 0x3A317842E, 0x10844221F,
    0x3A317462E, 0x3A10F462E, 0x000070000, 0x4631FC62E, 0x3E317C62F, 0x78210843E, 0x3E318C62F, 0x7C217843F,
    0x04217843F, 0x7A31C843E, 0x4631FC631, 0x38842108E, 0x3A3084210, 0x452519531, 0x7C2108421, 0x4631AD771,
    0x4739ACE71, 0x3A318C62E, 0x04217C62F, 0x59358C62E, 0x46297C62F, 0x3E107043E, 0x10842109F, 0x3A318C631,
    0x108A54631, 0x4775AC631, 0x462A22A31, 0x108422A31, 0x7C222221F};

void write_label(Image& sheet, const std::string& label, std::size_t left, std::size_t top, std::size_t width) {
  const std::string text = lower_case(label).substr(0, width / (6 * dot_size));
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::size_t glyph = letters.find(text[i]);
    for (std::size_t y = 0; y < 7 * dot_size && glyph != std::string_view::npos; ++y) {
      for (std::size_t x = 0; x < 5 * dot_size; ++x) {
        if ((glyphs[glyph] >> (y / dot_size * 5 + x / dot_size) & 1U) == 0) continue;
        std::fill_n(&sheet.at(left + 6 * dot_size * i + x, top + y), 3, 235);
      }
    }
  }
}

}  // namespace

Image contact_sheet(std::span<const LabelledImage> pictures, std::size_t columns) {
  KNOLL_ASSERT(!pictures.empty());
  KNOLL_ASSERT(columns > 0);
  const Image& first = pictures.front().picture;
  const std::size_t pitch = first.rows + label_rows + gap;
  Image sheet(columns * (first.width + gap) + gap, (pictures.size() + columns - 1) / columns * pitch + gap, 3, 28);
  for (std::size_t i = 0; i < pictures.size(); ++i) {
    KNOLL_ASSERT(pictures[i].picture.width == first.width && pictures[i].picture.rows == first.rows);
    const std::size_t left = gap + i % columns * (first.width + gap);
    const std::size_t top = gap + i / columns * pitch;
    for (std::size_t row = 0; row < first.rows; ++row) {
      std::copy_n(&pictures[i].picture.at(0, row), 3 * first.width, &sheet.at(left, top + row));
    }
    write_label(sheet, pictures[i].label, left, top + first.rows + 7, first.width);
  }
  return sheet;
}

}  // namespace knoll
