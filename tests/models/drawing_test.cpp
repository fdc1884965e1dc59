// How models' materials look in a picture.

#include <gmock/gmock.h>

#include "base/hash.hpp"
#include "io/gltf/reader.hpp"
#include "models/made_gltf.hpp"
#include "support/pictures.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

constexpr std::size_t picture_side = 96;

/// Draws one object of the model from the south, against blue, with the sun high in the south-west. The picture spans
/// 4 m each way, and its middle is 11 m over the object's origin.
Image front_view(const MadeGltf& file, const std::string& quality) {
  const std::string recipe = R"(format = 2
kind = "region"
size = [16, 16]
height = [{type = "constant", value = 0}]
materials = [{name = "snow"}]
scatter = [{model = "m.glb", min_distance = 16, randomness = 0, scale = [1, 1], turn = [0, 0]}]
look = {shadows = false, occlusion = 0, quality = ")" +
                             quality + "\"}";
  const World world = world_of(recipe, {.model = [&](const std::string&) { return decode_gltf(file.glb(), "."); }});
  const DVec3 eye = chunk_of(world, {}).objects.at(0).position + DVec3(0, 11, 20);
  Shot shot{Camera::looking(eye, {0, 0, -1}, {0, 1, 0}, 10, 1), unit(DVec3(-1, 1, 1))};
  shot.camera.half_height = 0.1;
  return picture_of(world, {shot, picture_side, picture_side, rgb(0x0000FF)});
}

/// The colour at a place in the picture, in metres from its middle.
Vec3 seen_at(const Image& picture, double right, double up) {
  return color_near(picture, static_cast<std::size_t>((2 + right) / 4 * picture_side),
                    static_cast<std::size_t>((2 - up) / 4 * picture_side));
}

/// A card of 1 m, whose middle is at this place in the picture.
void hang_card(MadeGltf& file, const Vec3& middle, const Json& material, float uv_scale = 1) {
  Json own = material;
  if (uv_scale != 1)
    own["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]["KHR_texture_transform"]["scale"] = {uv_scale,
                                                                                                       uv_scale};
  file.root({{"mesh", file.mesh(card_mesh(), own)},
             {"scale", {0.5, 0.5, 0.5}},
             {"translation", json_of(middle + Vec3(0, 10.5, 0))}});
}

Image one_pixel(std::uint8_t red, std::uint8_t green, std::uint8_t blue, std::uint8_t alpha = 255) {
  Image image(1, 1, 4);
  image.values = {red, green, blue, alpha};
  return image;
}

Json painted(const Json& texture) { return {{"pbrMetallicRoughness", {{"baseColorTexture", texture}}}}; }

TEST(ModelPictures, ShowBlendingSamplersMapsAndSparseLeavesAtBothQualities) {
  MadeGltf file;
  // The top row: red glass, the same behind a green card, and a black card that gives off green light.
  Json glass = painted(file.texture(one_pixel(120, 0, 0, 100)));
  glass["alphaMode"] = "BLEND";
  hang_card(file, {-1.2, 1.3, 0}, glass);
  hang_card(file, {0, 1.3, -0.1}, glass);
  hang_card(file, {0, 1.3, 0}, painted(file.texture(one_pixel(0, 120, 0))));
  Json lamp = painted(file.texture(one_pixel(0, 0, 0)));
  lamp.update({{"emissiveFactor", {1, 1, 1}}, {"emissiveTexture", file.texture(one_pixel(0, 255, 0))}});
  hang_card(file, {1.2, 1.3, 0}, lamp);

  // The middle row: normals that lean left, right, up and down.
  const std::array leans{one_pixel(37, 128, 218), one_pixel(218, 128, 218), one_pixel(128, 218, 218),
                         one_pixel(128, 37, 218)};
  for (std::size_t i = 0; i < leans.size(); ++i) {
    Json bumpy = painted(file.texture(one_pixel(120, 120, 120)));
    bumpy["normalTexture"] = file.texture(leans[i]);
    hang_card(file, {static_cast<float>(i) - 1.5F, 0.25, 0}, bumpy);
  }

  // The bottom row: a red and a green texel, twice across and clamped; and leaves far smaller than a pixel.
  Image pair(2, 1, 3);
  pair.values = {120, 0, 0, 0, 120, 0};
  hang_card(file, {-1.2, -0.8, 0}, painted(file.texture(pair, {{"magFilter", 9728}, {"wrapS", 33071}})), 2);
  Image leaves(256, 256, 4);
  for (std::size_t i = 0; i < leaves.values.size(); i += 4) {
    leaves.values[i] = 120;
    leaves.values[i + 3] = Random{}.with(i).share() < 0.25 ? 255 : 0;
  }
  Json foliage = painted(file.texture(leaves));
  foliage["alphaMode"] = "MASK";
  hang_card(file, {0, -0.8, 0}, foliage);
  hang_card(file, {1.2, -0.8, 0}, painted(file.texture(one_pixel(120, 0, 0))));
  // A wall behind the bottom row, which would otherwise have the ground behind it.
  file.root(
      {{"mesh", file.mesh(card_mesh(5, 2), painted(file.texture(one_pixel(0, 0, 0))))}, {"translation", {0, 9, -0.2}}});

  for (const std::string quality : {"high", "mobile"}) {
    SCOPED_TRACE(quality);
    const Image picture = front_view(file, quality);
    EXPECT_GT(seen_at(picture, -1.2, 1.3).x, 0.2);
    EXPECT_NEAR(seen_at(picture, -1.2, 1.3).z, 1 - 100 / 255.0, 0.12);
    EXPECT_GT(seen_at(picture, 0, 1.3).y, 0.45);
    EXPECT_LT(seen_at(picture, 0, 1.3).x, 0.25);
    EXPECT_GT(seen_at(picture, 1.2, 1.3).y, seen_at(picture, 1.2, 1.3).x + 0.25);

    EXPECT_GT(seen_at(picture, -1.5, 0.25).x, seen_at(picture, -0.5, 0.25).x + 0.1);
    EXPECT_GT(seen_at(picture, 0.5, 0.25).x, seen_at(picture, 1.5, 0.25).x + 0.1);

    EXPECT_GT(seen_at(picture, -1.57, -0.8).x, seen_at(picture, -1.57, -0.8).y + 0.25);
    EXPECT_GT(seen_at(picture, -1.07, -0.8).y, seen_at(picture, -1.07, -0.8).x + 0.25);
    float red = 0;
    for (const double right : {-0.25, 0.0, 0.25}) {
      for (const double up : {-1.05, -0.8, -0.55}) red += seen_at(picture, right, up).x / 9;
    }
    const float wall = seen_at(picture, 0, -1.6).x;
    EXPECT_NEAR((red - wall) / (seen_at(picture, 1.2, -0.8).x - wall), 0.25, 0.08);
  }
}

}  // namespace
}  // namespace knoll::test
