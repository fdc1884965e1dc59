#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "field/positions.hpp"
#include "scene/surface.hpp"

namespace knoll {

/// The space that a world's fields live in.
struct Space {
  std::size_t dimensions = 2;
  /// If positive, fields are sampled on a sphere of this radius around the origin, and up is away from its centre.
  double radius = 0;
  /// Which way is up in three dimensions when there is no sphere.
  Vec3 up = {0, 1, 0};
  /// A bounded plane runs from (0, 0) to this X and Z.
  std::optional<DVec2> size = {};
  /// A volume fills a box of this size around the origin.
  std::optional<DVec3> box = {};
};

class Batch;
struct Program;

/// A compiled stack of layers: a pure function of position. Copies share the program, and any thread may sample it.
class Field {
 public:
  Field() = default;
  explicit Field(std::shared_ptr<const Program> program) : program_(std::move(program)) {}

  /// `out` has a place for each position. A grid gives the same bits as its samples would as points.
  void sample(const Positions& positions, std::span<float> out, Scratch& scratch) const;
  void sample(Batch& batch, std::span<float> out) const;

  /// The least and greatest value at a fixed set of places all over the world, so the same for every chunk.
  /// A few places lie outside it.
  [[nodiscard]] Range measure_range() const;

  [[nodiscard]] const Program* program() const { return program_.get(); }

 private:
  std::shared_ptr<const Program> program_;
};

/// The places that Field::measure_range looks at. They are evenly spread over a sphere. Elsewhere their distances from
/// the origin run from 16 m to 10,000 km, so that they meet both what was placed near it and the broadest noise.
OwnedPositions survey_places(const Space& space, Scratch& scratch);

/// What an Input compiles to.
struct Source {
  float constant = 0;
  Field field = {};

  [[nodiscard]] bool is_constant() const { return field.program() == nullptr; }
};

/// Positions under evaluation, with whatever has been worked out for them so far.
class Batch {
 public:
  Batch(const Positions& where, Scratch& memory) : positions(where), scratch(memory) {}

  /// For fields that read traits. `where` are the positions that the surface was found at.
  Batch(const Positions& where, const Surface& surface, Scratch& memory);

  [[nodiscard]] std::size_t size() const { return positions.size(); }

  /// A field is evaluated once however many layers use it. The result lives as long as the batch.
  std::span<const float> values_of(const Source& source);
  /// The positions as a list of points.
  const Positions& points();
  /// The same samples, with the same traits, at other positions.
  [[nodiscard]] Batch moved_to(const Positions& where) const;

  const Positions positions;
  Scratch& scratch;
  /// For fields that read them. Empty while the ground is still being shaped.
  PerTrait<std::span<const float>> traits{};
  /// Traits that layers add to while they shape the ground. Empty if nobody is asking.
  PerTrait<std::span<float>> trait_outputs{};

 private:
  struct Known {
    const Program* program;
    float constant;
    Buffer<> values;
  };
  std::vector<Known> known_;
  std::optional<OwnedPositions> points_;
};

}  // namespace knoll
