#include "models/models.hpp"

#include <algorithm>
#include <array>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "models/mesh_builder.hpp"
#include "scene/color.hpp"

namespace knoll {
namespace {

using Ring = MeshBuilder::Ring;
using Corner = MeshBuilder::Corner;

constexpr Vec3 up(0, 1, 0);
constexpr Vec3 bark(0.085F, 0.052F, 0.03F);

/// 13 m tall: skirts of drooping branches, each with long and short points.
void pine(MeshBuilder& make, const Vec3& color, bool is_near) {
  if (!is_near) {
    make.tube(std::array{Ring{up * 0.8F, 2.6F, color * 0.75F}, Ring{up * 13.0F, 0, color * 1.1F}}, 5);
    return;
  }
  make.tube(std::array{Ring{-up, 0.36F, bark}, Ring{up * 6.0F, 0.16F, bark}}, 5);
  constexpr int skirts = 8;
  constexpr int points = 14;
  for (int skirt = 0; skirt < skirts; ++skirt) {
    const float share = static_cast<float>(skirt) / skirts;
    const float radius = 0.35F + 2.6F * (1 - share) * make.between(0.88F, 1.1F);
    const float hem = 1.7F + 11.0F * share;
    const float twist = make.between(0, 360);
    std::array<Corner, points> rim{};
    for (std::size_t i = 0; i < points; ++i) {
      const bool is_tip = i % 2 == 0;
      const Vec3 way = MeshBuilder::bearing(twist + 360.0F * static_cast<float>(i) / points);
      const float reach = radius * (is_tip ? make.between(0.85F, 1.12F) : 0.62F);
      rim[i] = {way * reach + up * (hem + 0.9F - 0.38F * reach), color * (is_tip ? 1.35F : 0.8F), way * 0.6F};
    }
    const Corner top{up * std::min(hem + 3.1F, 13.2F), color * (0.55F + 0.6F * share)};
    const Corner under{up * (hem + 0.7F), color * 0.3F};
    for (std::size_t i = 0; i < points; ++i) {
      make.triangle(rim[i], rim[(i + 1) % points], top);
      make.triangle(rim[(i + 1) % points], rim[i], under);
    }
  }
}

/// 10 m tall: a forked trunk under a cloud of leaf clumps.
void broadleaf(MeshBuilder& make, const Vec3& color, bool is_near) {
  make.tube(std::array{Ring{-up, 0.55F, bark}, Ring{up * 0.7F, 0.34F, bark}, Ring{up * 6.0F, 0.2F, bark}},
            is_near ? 6 : 3);
  make.crown(up * (is_near ? 7.4F : 6.4F), is_near ? Vec3(2.6, 2.3, 2.6) : Vec3(4.1, 3.3, 4.1), color, is_near);
  for (int limb = 0; limb < 6 && is_near; ++limb) {
    const Vec3 way = MeshBuilder::bearing(60.0F * static_cast<float>(limb) + make.between(-20, 20));
    const Vec3 end = way * 2.6F + up * (limb % 2 == 0 ? 4.9F : 6.3F) + make.anywhere() * 0.45F;
    const float size = make.between(1.5F, 2.1F);
    make.tube(std::array{Ring{up * 2.4F, 0.2F, bark}, Ring{end, 0.07F, bark}}, 4);
    make.crown(end, Vec3(size, 0.8F * size, size), color * make.between(0.8F, 1.2F), true);
  }
}

/// 8 m tall: a bowed trunk and arching fronds, each folded along its rib.
void palm(MeshBuilder& make, const Vec3& color, bool is_near) {
  const int joints = is_near ? 8 : 2;
  std::vector<Ring> trunk;
  for (int joint = 0; joint <= joints; ++joint) {
    const float t = static_cast<float>(joint) / static_cast<float>(joints);
    trunk.push_back({Vec3(1.6F * t * t, 8 * t - 0.6F, 0), 0.3F - 0.15F * t, bark * (joint % 2 == 0 ? 2.8F : 2.0F)});
  }
  make.tube(trunk, is_near ? 6 : 3);
  const int pieces = is_near ? 6 : 2;
  for (int frond = 0; frond < (is_near ? 14 : 7); ++frond) {
    const Vec3 way = MeshBuilder::bearing(137.5F * static_cast<float>(frond));
    const float lift = make.between(0.8F, 4.2F);
    const auto rib = [&](float t) {
      return Corner{trunk.back().centre + way * (3.6F * t) + up * (lift * t - 2.9F * t * t), color * (0.8F + 0.5F * t),
                    up};
    };
    for (int piece = 0; piece < 2 * pieces; ++piece) {
      const float t = static_cast<float>(piece % pieces) / static_cast<float>(pieces);
      const float next = t + 1 / static_cast<float>(pieces);
      Corner leaflet = rib(mix(t, next, 0.9F));
      leaflet.position +=
          (cross(way, up) * (piece < pieces ? 1.0F : -1.0F) - up * 0.45F) * (0.35F + 2.2F * t * (1 - t));
      make.triangle(rib(t), rib(next), leaflet);
      make.triangle(rib(next), rib(t), leaflet);
    }
  }
}

/// 1.3 m tall.
void bush(MeshBuilder& make, const Vec3& color, bool is_near) {
  make.crown(up * 0.45F, is_near ? Vec3(0.8F) : Vec3(1.1, 0.8, 1.1), color, is_near);
  for (int lobe = 0; lobe < 5 && is_near; ++lobe) {
    const float size = make.between(0.4F, 0.65F);
    make.crown(MeshBuilder::bearing(72.0F * static_cast<float>(lobe)) * 0.72F + up * 0.2F, Vec3(size),
               color * make.between(0.8F, 1.25F), false);
  }
}

/// 12 m tall: a white trunk under a column of leaf clumps.
void birch(MeshBuilder& make, const Vec3& color, bool is_near) {
  constexpr Vec3 white(0.6F, 0.58F, 0.52F);
  make.tube(std::array{Ring{-up, 0.22F, white}, Ring{up * 8.0F, 0.1F, white}}, is_near ? 5 : 3);
  make.crown(up * (is_near ? 9.4F : 8.0F), is_near ? Vec3(1.5, 2.6, 1.5) : Vec3(2.3, 4, 2.3), color, is_near);
  for (int clump = 0; clump < 4 && is_near; ++clump) {
    const auto turn = static_cast<float>(clump);
    make.crown(MeshBuilder::bearing(137.5F * turn) * 1.1F + up * (5.2F + 0.8F * turn), Vec3(1.4, 1.8, 1.4),
               color * make.between(0.85F, 1.2F), true);
  }
}

/// 7 m tall: limbs that fan out under a flat crown.
void acacia(MeshBuilder& make, const Vec3& color, bool is_near) {
  make.tube(std::array{Ring{-up, 0.3F, bark}, Ring{up * (is_near ? 2.6F : 6.0F), 0.22F, bark}}, is_near ? 6 : 3);
  make.crown(up * 6.2F, is_near ? Vec3(2.6, 0.8, 2.6) : Vec3(5, 0.9, 5), color, is_near);
  for (int limb = 0; limb < 5 && is_near; ++limb) {
    const Vec3 end = MeshBuilder::bearing(72.0F * static_cast<float>(limb)) * 3.5F + up * make.between(5.5F, 6);
    make.tube(std::array{Ring{up * 2.3F, 0.17F, bark}, Ring{end, 0.06F, bark}}, 4);
    make.crown(end, Vec3(2.1, 0.6, 2.1), color * make.between(0.85F, 1.15F), true);
  }
}

/// 9 m tall: a dome from which long clumps hang.
void willow(MeshBuilder& make, const Vec3& color, bool is_near) {
  make.tube(std::array{Ring{-up, 0.5F, bark}, Ring{up * 6.0F, 0.25F, bark}}, is_near ? 6 : 3);
  make.crown(up * (is_near ? 6.9F : 5.4F), is_near ? Vec3(3.3, 2.1, 3.3) : Vec3(4.4, 3.6, 4.4), color, is_near);
  for (int clump = 0; clump < 7 && is_near; ++clump) {
    make.crown(MeshBuilder::bearing(51.4F * static_cast<float>(clump)) * 3.1F + up * 4.8F, Vec3(1.4, 2.6, 1.4),
               color * make.between(0.85F, 1.2F), true);
  }
}

/// 8 m tall: a trunk with bare, bent limbs.
void dead_tree(MeshBuilder& make, const Vec3& color, bool is_near) {
  make.tube(std::array{Ring{-up, 0.4F, color}, Ring{up * 3.0F, 0.25F, color}, Ring{up * 8.0F, 0, color}},
            is_near ? 6 : 3);
  for (int limb = 0; limb < (is_near ? 7 : 3); ++limb) {
    const auto turn = static_cast<float>(limb);
    const Vec3 root = up * (2.6F + 0.5F * turn);
    const Vec3 out = MeshBuilder::bearing(137.5F * turn) * (2.8F - 0.25F * turn);
    const Vec3 elbow = root + 0.6F * out + up * make.between(0.4F, 0.9F);
    make.tube(std::array{Ring{root, 0.14F, color}, Ring{elbow, 0.09F, color}, Ring{root + out + up * 2.0F, 0, color}},
              is_near ? 4 : 3);
  }
}

/// 5 m tall: a column with two raised arms.
void cactus(MeshBuilder& make, const Vec3& color, bool is_near) {
  const auto column = [&](const Vec3& foot, float top, float radius) {
    const Vec3 head(foot.x, top, foot.z);
    make.tube(
        std::array{Ring{foot, radius, color * 0.8F}, Ring{head - up * radius, radius, color}, Ring{head, 0, color}},
        is_near ? 8 : 3);
  };
  column(up * -0.6F, 5, 0.3F);
  for (const float side : {-1.0F, 1.0F}) {
    const Vec3 elbow(0.9F * side, 2.1F + 0.35F * side, 0);
    if (is_near) make.tube(std::array{Ring{up * (elbow.y - 0.2F), 0.2F, color}, Ring{elbow * 1.1F, 0.2F, color}}, 6);
    column(elbow, elbow.y + make.between(1.3F, 1.8F), 0.2F);
  }
}

/// Pointed leaves that fan out from the ground, so far and so high.
void rosette(MeshBuilder& make, const Vec3& color, int count, const Vec2& reach, float width) {
  for (int leaf = 0; leaf < count; ++leaf) {
    const Vec3 way = MeshBuilder::bearing(137.5F * static_cast<float>(leaf));
    const float lean = leaf == 0 ? 0.4F : make.between(0.4F, 1);
    const Corner foot{way * (0.25F * reach.x * lean) - up * 0.15F, color * 0.6F, up};
    const Corner tip{way * (reach.x * lean) + up * (reach.y * (1.3F - 0.75F * lean)), color * 1.25F, up};
    const Vec3 middle = mix(foot.position, tip.position, 0.5F) + up * 0.15F;
    const Corner left{middle + cross(way, up) * width, color, up};
    const Corner right{middle - cross(way, up) * width, color, up};
    for (const Corner& end : {foot, tip}) {
      make.triangle(left, right, end);
      make.triangle(right, left, end);
    }
  }
}

/// 0.8 m tall.
void fern(MeshBuilder& make, const Vec3& color, bool is_near) {
  rosette(make, color, is_near ? 13 : 5, {1.15, 0.8}, 0.14F);
}

/// 2 m tall.
void reeds(MeshBuilder& make, const Vec3& color, bool is_near) {
  rosette(make, color, is_near ? 24 : 8, {0.9, 2}, 0.05F);
}

/// 6 m long, along X, with the stumps of two limbs.
void fallen_trunk(MeshBuilder& make, const Vec3& color, bool is_near) {
  const auto at = [](float x) { return Vec3(x, 0.2, 0); };
  make.tube(std::array{Ring{at(-3.05F), 0, color * 1.6F}, Ring{at(-3), 0.42F, color}, Ring{at(3), 0.26F, color},
                       Ring{at(3.25F), 0, color * 1.6F}},
            is_near ? 8 : 3);
  for (const float x : {-0.4F, 1.5F}) {
    if (is_near) make.tube(std::array{Ring{at(x), 0.12F, color}, Ring{Vec3(x + 0.4F, 1, 0.3F * x), 0, color}}, 4);
  }
}

/// 2 m wide: a ball with slices broken off.
void rock(MeshBuilder& make, const Vec3& color, bool is_near) {
  std::vector<Vec3> ball = MeshBuilder::sphere(is_near);
  for (int cut = 0; cut < 14; ++cut) {
    const Vec3 normal = unit(make.anywhere());
    const float depth = make.between(0.55F, 0.85F);
    for (Vec3& point : ball) point -= normal * std::max(dot(point, normal) - depth, 0.0F);
  }
  for (std::size_t i = 0; i < ball.size(); i += 3) {
    const float shade = make.between(0.9F, 1.1F);
    const auto corner = [&](const Vec3& point) {
      return Corner{point * Vec3(1.4, 0.95, 1.1) + up * 0.22F, color * (shade * (0.95F + 0.25F * point.y))};
    };
    make.triangle(corner(ball[i]), corner(ball[i + 1]), corner(ball[i + 2]));
  }
}

/// 3.5 m tall: six-sided prisms that fan out from one root, paler toward their points.
void crystal(MeshBuilder& make, const Vec3& color, bool is_near) {
  for (int shard = 0; shard < (is_near ? 8 : 3); ++shard) {
    const Vec3 way = unit(up + MeshBuilder::bearing(137.5F * static_cast<float>(shard)) *
                                   (0.08F + 0.3F * std::sqrt(static_cast<float>(shard))));
    const float size = shard == 0 ? 3.5F : make.between(1.2F, 2.6F);
    const Vec3 root = (way - up) * 0.5F - way * 0.4F;
    make.tube(
        std::array{Ring{root, 0.08F * size, color * 0.35F}, Ring{root + way * (0.88F * size), 0.13F * size, color},
                   Ring{root + way * (1.1F * size), 0, mix(color, Vec3(1), 0.45F)}},
        is_near ? 6 : 4);
  }
}

struct Design {
  std::string_view name;
  void (*build)(MeshBuilder&, const Vec3& color, bool is_near);
  Color color;
  float radius;   ///< Worlds depend on it, so it stays as it is when the model is improved.
  double height;  ///< The same holds for this.
  Collider collider;
  NaturalForm form = NaturalForm::plant;
};

constexpr std::array<Design, 17> designs{{
    {"pine", pine, rgb(0x35512F), 1.5F, 13, Collider::capsule},
    {"broadleaf", broadleaf, rgb(0x4F7430), 1.8F, 10, Collider::capsule},
    {"palm", palm, rgb(0x557F30), 1.2F, 8, Collider::capsule},
    {"bush", bush, rgb(0x516833), 1.1F, 1.3, Collider::none},
    {"rock", rock, rgb(0x7D7872), 1.2F, 1.5, Collider::hull, NaturalForm::rock},
    {"crystal", crystal, rgb(0x5FC8E6), 0.9F, 3.5, Collider::hull, NaturalForm::none},
    {"oak", broadleaf, rgb(0x4F7430), 1.8F, 10, Collider::capsule},
    {"birch", birch, rgb(0x5F8237), 1.2F, 12, Collider::capsule},
    {"spruce", pine, rgb(0x2F4C33), 1.5F, 13, Collider::capsule},
    {"acacia", acacia, rgb(0x667A36), 2.2F, 7, Collider::capsule},
    {"willow", willow, rgb(0x6F8C45), 2.2F, 9, Collider::capsule},
    {"dead_tree", dead_tree, rgb(0x857B6E), 1.2F, 8, Collider::capsule},
    {"cactus", cactus, rgb(0x62804E), 0.8F, 5, Collider::capsule},
    {"shrub", bush, rgb(0x516833), 1.1F, 1.3, Collider::none},
    {"fern", fern, rgb(0x466C2F), 0.6F, 0.8, Collider::none},
    {"reeds", reeds, rgb(0x637F42), 0.5F, 2, Collider::none},
    {"fallen_trunk", fallen_trunk, rgb(0x6E604E), 2.5F, 1, Collider::hull},
}};

const Design& design_of(std::string_view name) {
  const auto design = std::ranges::find(designs, name, &Design::name);
  KNOLL_ASSERT(design != designs.end());
  return *design;
}

}  // namespace

Names built_in_model_names() {
  Names names;
  for (const Design& design : designs) names.emplace_back(design.name);
  return names;
}

double nominal_height(std::string_view name) { return design_of(name).height; }

Color usual_color(std::string_view name) { return design_of(name).color; }

std::optional<Model> make_model(std::string_view name, std::optional<Color> tint, Random seed) {
  const auto design = std::ranges::find(designs, name, &Design::name);
  if (design == designs.end()) return std::nullopt;
  const auto build = [&](bool is_near) {
    MeshBuilder make(seed.with("model"));
    design->build(make, to_linear(tint.value_or(design->color)), is_near);
    return std::vector{std::move(make.part)};
  };
  Model model{std::string(name), build(true), build(false), design->radius};
  model.usual_collider = design->collider;
  model.form = design->form;
  return model;
}

}  // namespace knoll
