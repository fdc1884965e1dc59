#pragma once

// The images that the look's shader functions read.

#include <cstdint>
#include <span>
#include <vector>

#include "scene/material.hpp"
#include "scene/model.hpp"

namespace knoll {

/// The side for the materials' textures: the least power of two that loses no detail, unless that is over `largest`.
std::size_t ground_image_side(std::span<const Material> materials, std::size_t largest);

/// The layers of a texture array, each below the one before: every material's sRGB colour, with its occlusion in alpha.
Image ground_colors(std::span<const Material> materials, std::size_t side);
/// The same with the normal map's red and green, and the roughness in blue.
Image ground_bumps(std::span<const Material> materials, std::size_t side);

constexpr std::size_t noise_side = 32;
/// A cube of four random numbers to a texel, as half floats. Filtering bytes would leave steps in clouds and waves.
const std::vector<std::uint16_t>& noise_image();

/// An RGBA image at half the size. Colours are weighted by alpha, so that what is painted in holes stays unseen.
Image halved(const Image& image, Encoding encoding);

/// The alpha below which a part's texture has holes. It is 0 unless the part is a cut-out.
float texture_cutoff(const ModelPart& part);

/// The mipmaps of an RGBA cut-out after the image itself, down to one pixel. The alpha of each pixel is the share of
/// its area where the image's alpha is at least `cutoff`.
std::vector<Image> cutout_mipmaps(const Image& image, float cutoff);

}  // namespace knoll
