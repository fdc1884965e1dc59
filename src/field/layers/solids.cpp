#include "base/axes_param.hpp"
#include "base/limits.hpp"
#include "field/compiler.hpp"
#include "field/solid.hpp"

namespace knoll {
namespace {

Param position_param(std::string_view key, Axes& position, std::string_view help) {
  return triple_param(key, position)
      .unit("m")
      .limits(-limits::coordinate, limits::coordinate)
      .slider(-500, 500)
      .help(help);
}

struct Ellipsoid {
  Axes position = {};
  Axes size = {200, 200, 200};
  Axes rotation = {};
};

struct Block : Ellipsoid {
  double rounding = 0;
};

struct Capsule {
  Axes position = {0, -50, 0};
  Axes end = {0, 50, 0};
  double radius = 20;
};

struct HalfSpace {
  Axes position = {};
  Axes normal = {0, 1, 0};
};

Params describe(Ellipsoid& solid) {
  return {
      position_param("position", solid.position, "Its middle"),
      triple_param("size", solid.size)
          .unit("m")
          .limits(1e-3, 1e9)
          .slider(1, 1000)
          .help("From end to end, along its own axes"),
      triple_param("rotation", solid.rotation).unit("°").limits(-360, 360).help("Turns it about X, then Y, then Z")};
}

Params describe(Block& solid) {
  return describe(static_cast<Ellipsoid&>(solid)) +
         Params{param("rounding", solid.rounding)
                    .unit("m")
                    .limits(0, 1e9)
                    .slider(0, 100)
                    .help("The radius of its edges, up to half its least size")};
}

Params describe(Capsule& solid) {
  return {position_param("position", solid.position, "The middle of one end"),
          position_param("end", solid.end, "The middle of the other"),
          param("radius", solid.radius).unit("m").limits(1e-3, 1e9).slider(1, 200).help("Half its thickness")};
}

Params describe(HalfSpace& solid) {
  return {position_param("position", solid.position, "A point on it"),
          triple_param("normal", solid.normal).slider(-1, 1).help("The way that it faces: all behind it is solid")};
}

Step step_of(const Solid& solid) {
  return [solid](const LayerWork& work) { solid.sample(work.batch.points(), work.out, work.batch.scratch); };
}

Step compile(const Ellipsoid& solid, LayerContext& /*context*/) {
  return step_of(
      {Solid::Shape::ellipsoid, vector_of(solid.position), Solid::turned(solid.rotation), vector_of(solid.size) / 2.0});
}

Step compile(const Block& solid, LayerContext& /*context*/) {
  const DVec3 half = vector_of(solid.size) / 2.0;
  const double rounding = std::min({solid.rounding, half.x, half.y, half.z});
  return step_of(
      {Solid::Shape::box, vector_of(solid.position), Solid::turned(solid.rotation), half - rounding, rounding});
}

Step compile(const Capsule& solid, LayerContext& /*context*/) {
  return step_of(Solid::capsule(vector_of(solid.position), vector_of(solid.end), solid.radius));
}

Step compile(const HalfSpace& solid, LayerContext& context) {
  Solid plane{.shape = Solid::Shape::plane, .centre = vector_of(solid.position)};
  plane.axes[1] = unit(vector_of(solid.normal));
  if (length(plane.axes[1]) == 0)
    context.report("normal", "a plane's normal has no direction", "write [0, 1, 0] for level ground");
  return step_of(plane);
}

}  // namespace

LayerType ellipsoid_layer() {
  return layer_type<Ellipsoid>("ellipsoid", LayerRole::solid,
                               "A solid ball or egg. Like every solid, it gives the metres inside it");
}
LayerType box_layer() { return layer_type<Block>("box", LayerRole::solid, "A solid box"); }
LayerType capsule_layer() { return layer_type<Capsule>("capsule", LayerRole::solid, "A solid rod with round ends"); }
LayerType plane_layer() {
  return layer_type<HalfSpace>("plane", LayerRole::solid, "All that is on one side of a plane");
}

}  // namespace knoll
