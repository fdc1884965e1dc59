#include "paint/painter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "base/exact.hpp"
#include "paint/shares.hpp"

namespace knoll {
namespace {

bool holds_everywhere(const ConditionSettings& where) {
  return !where.min_altitude && !where.max_altitude && where.slope.low == 0 && where.slope.high >= 90 && !where.depth &&
         !where.temperature && !where.moisture && where.mask.field.empty() && where.mask.number >= 1;
}

}  // namespace

Params describe(MaterialSettings& material) {
  const Params appearance{
      choice("texture", material.texture, built_in_texture_names())
          .appearance()
          .automatic()
          .help("A built-in texture set. By default the one that the material is named after, else `dirt`"),
      file_param("color_map", material.color_map)
          .appearance()
          .help("A tiling image of your own, in place of the built-in set. The other maps of a downloaded set are "
                "found by their names"),
      file_param("normal_map", material.normal_map).appearance().help("Its normals"),
      file_param("occlusion_map", material.occlusion_map).appearance().help("Its ambient occlusion, white where open"),
      file_param("roughness_map", material.roughness_map)
          .appearance()
          .help("Its roughness: white is matt, and black is polished"),
      choice("normal_style", material.normal_style, {"opengl", "directx"})
          .appearance()
          .automatic()
          .help("Whether green is up or down in the normal map. By default `opengl`, unless its name says DirectX"),
      param("tint", material.tint).appearance().help("The mean colour that the texture is shifted to"),
      param("tint_strength", material.tint_strength)
          .limits(0, 1)
          .appearance()
          .works_with("tint")
          .help("0 keeps the texture's own colour"),
      param("texture_scale", material.texture_scale)
          .unit("m")
          .limits(1e-3, 1e7)
          .slider(0.5, 50)
          .appearance()
          .help("Size of the texture from close by"),
      param("far_scale", material.far_scale)
          .unit("m")
          .limits(1e-3, 1e8)
          .slider(5, 1000)
          .appearance()
          .automatic()
          .help("Its size from afar. By default 13 times `texture_scale`"),
      param("relief", material.relief).limits(0, 4).slider(0, 2).appearance().help("Strength of the texture's bumps"),
  };
  return describe_identity(material.name, material.salt) + appearance +
         Params{param("variation", material.variation)
                    .limits(0, 1)
                    .help("Strength of broad light and dark patches. With 0 the texture is not bent either, so paving "
                          "stays straight"),
                choice("blend", material.blend, {"over", "weight"})
                    .help("`over` covers a share of the earlier materials. `weight` takes a share of the whole ground, "
                          "as a splat map's channel does")} +
         describe(material.where) +
         Params{param("mute", material.mute).help("Leaves it out, unless it is the first. It keeps its number")};
}

Params describe(PaintSettings& stroke) {
  return Params{param("material", stroke.material).required().help("The name of one of the recipe's materials")} +
         describe(stroke.shape) + Params{param("mute", stroke.mute).help("Leaves the stroke out")};
}

std::vector<MaterialSettings> default_materials(std::optional<double> sea_level, double radius) {
  const double beach = radius > 0 ? std::min(radius / 500, 1.5) : 1.5;
  std::vector<MaterialSettings> materials{{.name = "grass"}};
  if (sea_level) {
    materials.push_back(
        {.name = "sand",
         .where = {
             .max_altitude = Level{*sea_level + beach}, .altitude_blend = beach / 1.5, .altitude_noise = beach / 1.5}});
  }
  materials.push_back({.name = "rock", .texture_scale = 8, .where = {.slope = {34, 180}, .slope_noise = 6}});
  if (radius > 0) {
    const double fade = std::min(radius / 100, 400.0);
    materials.push_back({.name = "snow",
                         .variation = 0.03,
                         .where = {.min_altitude = Level{0.88, true},
                                   .altitude_blend = fade,
                                   .altitude_noise = fade,
                                   .noise_scale = radius / 10}});
    materials.push_back({.name = "ice cap",
                         .texture = BuiltInTexture::snow,
                         .variation = 0.03,
                         .where = {.temperature = Range{-1000, -8}}});
  }
  return materials;
}

Painter::Painter(const std::vector<MaterialSettings>& materials, const Range& heights, FieldCompiler& fields,
                 std::span<const PaintSettings> strokes, Underlay underlay)
    : tone_({.scale = fields.space.radius > 0 ? fields.space.radius / 3
                                              : (fields.space.box ? length(*fields.space.box) / 6 : 700),
             .octaves = fields.space.box ? 5 : 7,
             .persistence = 0.72,
             .lacunarity = 2.2},
            fields.space.dimensions, fields.seed.with("tone"), 3.5),
      underlay_(std::move(underlay)),
      is_first_everywhere_(materials.empty() || holds_everywhere(materials.front().where)) {
  for (const MaterialSettings& material : materials) {
    const Path path = Path{{"materials"}} / conditions_.size();
    conditions_.emplace_back(material.where, heights, fields, path,
                             fields.seed.with(salt_of(material.salt, material.name, path)));
    variations_.push_back(static_cast<float>(material.variation));
    blends_.push_back(material.blend);
  }
  Names names(materials.size());
  std::ranges::transform(materials, names.begin(), &MaterialSettings::name);
  names.insert(names.end(), underlay_.materials.begin(), underlay_.materials.end());
  for (std::size_t i = 0; i < strokes.size(); ++i) {
    const Path path = Path{{"paint"}} / i;
    const std::string& name = strokes[i].material;
    Stroke stroke(strokes[i].shape, fields.space, path, fields.diagnostics);
    const auto material = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    if (material == names.size()) {
      fields.diagnostics.push_back({.message = fmt::format("there is no material named '{}'", name),
                                    .hint = suggest(name, names),
                                    .path = path / "material"});
    } else if (!strokes[i].mute && (material >= materials.size() || !materials[material].mute)) {
      if (coats_.empty() || coats_.back().material != material) coats_.push_back({material, {}});
      coats_.back().strokes.push_back(std::move(stroke));
    }
  }
}

void Painter::lay_coats(Batch& batch, Paint& paint) const {
  const Buffer<> cover = batch.scratch.take(batch.size());
  for (const Coat& coat : coats_) {
    std::ranges::fill(cover, 0.0F);
    apply_strokes(coat.strokes, batch, cover);
    for (std::size_t i = 0; i < cover.size(); ++i) {
      if (cover[i] == 0) continue;
      const std::span<std::uint8_t> weights = std::span(paint.weights).subspan(i * paint.stride, paint.stride);
      int taken = 0;
      for (std::uint8_t& weight : weights) {
        const std::uint8_t left = to_byte(static_cast<float>(weight) / 255 * (1 - cover[i]));
        taken += weight - left;
        weight = left;
      }
      weights[coat.material] = static_cast<std::uint8_t>(weights[coat.material] + taken);
    }
  }
}

Paint Painter::lay_all(Batch& batch, std::span<float> variation) const {
  const std::size_t count = batch.size();
  const std::size_t padded = (count + 15) / 16 * 16;
  const std::size_t groups = stride() / 4;
  const Buffer<std::uint32_t> weights = batch.scratch.take<std::uint32_t>(groups * padded);
  const Buffer<> cover = batch.scratch.take(count);
  const Buffer<> bare = batch.scratch.take(count);
  std::ranges::fill(weights, 0U);
  std::ranges::fill(bare, 1.0F);
  std::ranges::fill(variation, 0.0F);
  const auto lay = [&](std::size_t material, Laying laying) {
    laying.weights = weights.subspan(material / 4 * padded, padded);
    laying.byte = static_cast<int>(material % 4);
    lay_share(laying, bare, variation);
  };

  // From the top material down, each covers its share of what is still bare.
  for (std::size_t material = conditions_.size(); material-- > 0;) {
    if (material == 0 && underlay_.paint && is_first_everywhere_) break;
    if (material == 0 && !underlay_.paint) {
      std::ranges::fill(cover, 1.0F);
    } else if (!conditions_[material].evaluate(batch, cover, bare)) {
      continue;
    }
    const bool is_of_whole = blends_[material] == MaterialBlend::weight && material > 0;
    lay(material, {is_of_whole ? Laying::Share::of_whole : Laying::Share::of_bare, cover, {}, variations_[material]});
  }
  // The underlay and the first material share what is left.
  if (underlay_.paint) {
    std::ranges::copy(bare, cover.begin());
    const auto lay_under = [&](std::size_t material, float own_variation, std::span<const float> shares) {
      lay(material, {Laying::Share::of_open, shares, cover, own_variation});
    };
    underlay_.paint(batch, lay_under);
    if (has_any(bare)) lay_under(0, variations_[0], batch.values_of({.constant = 1}));
  }

  Paint paint{.stride = stride(), .weights = std::vector<std::uint8_t>(count * stride()), .tones = {}};
  for (std::size_t group = 0; group < groups; ++group) {
    std::uint8_t* const bytes = paint.weights.data() + 4 * group;
    const std::uint32_t* const words = weights.data() + group * padded;
    for (std::size_t i = 0; i < count; ++i) std::memcpy(bytes + 4 * groups * i, words + i, 4);
  }
  if (!coats_.empty()) lay_coats(batch, paint);
  return paint;
}

Paint Painter::weigh(Batch& batch) const { return lay_all(batch, batch.scratch.take(batch.size())); }

Paint Painter::paint(Batch& batch) const {
  const Buffer<> variation = batch.scratch.take(batch.size());
  Paint paint = lay_all(batch, variation);
  const Buffer<> tones = batch.scratch.take(batch.size());
  tone_.sample(batch.positions, tones, batch.scratch);
  paint.tones.resize(batch.size());
  std::transform(tones.begin(), tones.end(), variation.begin(), paint.tones.begin(), [](float noise, float strength) {
    return to_byte(0.5F + 0.5F * strength * noise / (1 + 0.4F * std::fabs(noise)));
  });
  return paint;
}

}  // namespace knoll
