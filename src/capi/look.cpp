// The look: the shader functions, their images, and their values for each frame.

#include <fmt/format.h>

#include <cstring>

#include "base/exact.hpp"
#include "capi/handles.hpp"
#include "look/images.hpp"
#include "look/shader_library.hpp"
#include "look/values.hpp"
#include "world/query/queries.hpp"
#include "world/query/surroundings.hpp"

using namespace knoll;
using namespace knoll::capi;

// NOLINTNEXTLINE(readability-identifier-naming): knoll.h names it.
struct knoll_look : Tagged<knoll_look> {
  static constexpr std::string_view noun = "look";
  knoll_look(World whole, GroundStyle style) : world(std::move(whole)), ground(std::move(style)) {}

  World world;
  GroundStyle ground;
};

namespace {

static_assert(KNOLL_LOOK_ROWS == look_rows && KNOLL_MATERIAL_ROWS == material_rows);
static_assert(KNOLL_ALL_MATERIAL_ROWS == material_rows * KNOLL_MAX_MATERIALS);

constexpr knoll_view default_view{sizeof(knoll_view), 1080, {}, 40, 0, {}};

Viewpoint viewpoint_of(const World& world, const knoll_view& view) {
  const DVec3 eye = vector_of(view.eye, "eye");
  unwrap(check_points(world, std::array{eye}));
  if (view.rows == 0) refuse("rows must be at least 1");
  const double half = view.field_of_view / 2;
  if (!(std::fabs(half - 45) < 45)) refuse(fmt::format("field_of_view must be between 0 and 180, not {}", 2 * half));
  if (!(std::fabs(view.seconds) <= 1e12)) refuse(fmt::format("seconds must be within 1e12 of 0, not {}", view.seconds));
  return {eye, 2 * sin_degrees(half) / cos_degrees(half) / view.rows, view.seconds};
}

DVec3 sun_of(const World& world, const knoll_view& view) {
  const DVec3 given = vector_of(view.sun, "sun");
  if (given == DVec3(0)) return sun_for(world, vector_of(view.eye, "eye"));
  if (!(length(unit(given)) > 0.5)) refuse("the direction of the sun must be finite");
  return unit(given);
}

}  // namespace

knoll_status knoll_shader_text(uint32_t which, const char** text) {
  return guarded([&] {
    check_index(which, KNOLL_SHADERS_HLSL_PRELUDE + 1, "shader text");
    non_null(text, "text") = (which == KNOLL_SHADERS_GLSL ? shader_library() : hlsl_prelude()).c_str();
  });
}

knoll_status knoll_look_create(const knoll_world* world, uint32_t max_side, knoll_look** look) {
  return guarded([&] {
    knoll_look*& slot = out_handle(look, "look");
    LiveWorld& live = *checked_handle(world).live;
    if (max_side < 4 || max_side > 8192) refuse(fmt::format("max_side must be from 4 to 8192, not {}", max_side));
    const std::vector<Material>& materials = live.materials();
    slot = new knoll_look(live.unedited(), GroundStyle::of(materials, ground_image_side(materials, max_side)));
  });
}

knoll_status knoll_look_destroy(knoll_look* look) { return destroy(look); }

knoll_status knoll_look_image(const knoll_look* look, uint32_t which, uint32_t* side, uint32_t* layers,
                              knoll_array** bytes) {
  return guarded([&] {
    knoll_array*& slot = out_handle(bytes, "bytes");
    const GroundStyle& ground = checked_handle(look).ground;
    check_index(which, KNOLL_IMAGE_NOISE + 1, "image");
    check_not_null(side, "side");
    check_not_null(layers, "layers");
    const bool is_noise = which == KNOLL_IMAGE_NOISE;
    std::vector<std::uint8_t> pixels;
    if (is_noise) {
      pixels.resize(std::span(noise_image()).size_bytes());
      std::memcpy(pixels.data(), noise_image().data(), pixels.size());
    } else {
      const auto make = which == KNOLL_IMAGE_COLORS ? ground_colors : ground_bumps;
      pixels = make(ground.materials, ground.image_side).values;
    }
    slot = new knoll_array(std::move(pixels));
    *side = static_cast<std::uint32_t>(is_noise ? noise_side : ground.image_side);
    *layers = static_cast<std::uint32_t>(is_noise ? noise_side : ground.materials.size());
  });
}

knoll_status knoll_view_init(knoll_view* view, size_t size) { return initialise(view, size, default_view, "view"); }

knoll_status knoll_look_get_values(const knoll_look* look, const knoll_view* view, knoll_look_values* values,
                                   size_t size) {
  return guarded([&] {
    const knoll_look& own = checked_handle(look);
    const Output output(values, size, "values");
    check_not_null(view, "view");
    const knoll_view given = input_of(view, default_view, "view");
    const Viewpoint viewpoint = viewpoint_of(own.world, given);
    const Surroundings around = surroundings_of(own.world, viewpoint.eye, sun_of(own.world, given));
    const LookValues derived = look_values(around, viewpoint, own.ground);
    knoll_look_values out{};
    for (std::size_t i = 0; i < derived.rows.size(); ++i) put_vector(&out.rows[4 * i], derived.rows[i]);
    for (std::size_t i = 0; i < derived.materials.size(); ++i)
      put_vector(&out.material_rows[4 * i], derived.materials[i]);
    out.view_distance = view_distance(own.world, viewpoint.eye);
    put_vector(out.up, around.up);
    put_vector(out.sun, around.sun);
    put_vector(out.sunlight, derived.sunlight);
    put_vector(out.skylight, derived.skylight);
    put_vector(out.ground_light, derived.ground_light);
    out.has_shadows = around.look.shadows ? 1 : 0;
    output.put(out);
  });
}
