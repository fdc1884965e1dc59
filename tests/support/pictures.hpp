#pragma once

#include "render/context.hpp"
#include "view/stills/still.hpp"

namespace knoll::test {

/// Draws in a context of its own.
Image picture_of(const World& world, const StillRequest& request, HeadlessContext::Api api = HeadlessContext::Api::any);

/// The mean colour of a square of five pixels a side, from 0 to 1 in sRGB.
Vec3 color_near(const Image& image, std::size_t column, std::size_t row);

/// The mean difference between two pictures' bytes.
double difference(const Image& a, const Image& b);

/// How alike two pictures of one view are, when each is cut into 32 by 18 blocks.
struct Likeness {
  double color = 0;   ///< The mean difference between the blocks' colours, of 255.
  double detail = 1;  ///< The second's fine contrast over the first's: the median of the blocks that have any.
};
Likeness likeness(const Image& wanted, const Image& other);

}  // namespace knoll::test
