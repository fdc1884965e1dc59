#pragma once

#include "view/camera/shot.hpp"

namespace knoll {

/// A camera that a person steers, in any kind of world.
class Rig {
 public:
  enum class Mode : std::uint8_t { orbit, fly, walk, scroll };

  /// What is held down.
  struct Controls {
    DVec3 way{0};  ///< Right, up and forward, each from -1 to 1.
    bool hurries = false;
  };

  static constexpr double eye_height = 1.7;

  /// It orbits the middle of the picture.
  Rig(World world, const Camera& camera);

  /// One of the same size. It keeps its place, and clear of the ground.
  void set_world(World world);
  /// Walking and scrolling start at what was in the middle of the picture.
  void set_mode(Mode mode);
  /// A drag, in heights of the picture: right and down.
  void turn(const DVec2& drag);
  void pan(const DVec2& drag);
  /// Notches of a wheel, toward the ground. On foot or in flight they are steps forward.
  void zoom(double notches);
  /// Returns whether it moved.
  bool advance(const Controls& controls, double seconds);

  [[nodiscard]] Mode mode() const { return mode_; }
  [[nodiscard]] Camera camera(double aspect) const;
  /// What it orbits or scrolls over; otherwise the eye.
  [[nodiscard]] const DVec3& focus() const { return anchor_; }
  [[nodiscard]] const DVec3& velocity() const { return velocity_; }

 private:
  void aim_like(const Camera& camera);
  /// Carries the heading along, as up changes on the way.
  void move_to(const DVec3& place);
  /// The ground, or the sea if that is higher.
  [[nodiscard]] std::optional<DVec3> floor_at(const DVec3& point);
  void settle();
  void walk(const Controls& controls, double seconds);
  void scroll(const Controls& controls, double seconds);
  [[nodiscard]] double pitch() const;
  [[nodiscard]] DVec3 forward() const;
  [[nodiscard]] DVec3 right() const { return cross(heading_, up_); }
  [[nodiscard]] double metre() const { return world_.scale().to_game(1.0); }
  /// Over terrain the camera keeps to the ground. Where there are walls and ceilings it orbits the whole body.
  [[nodiscard]] bool is_over_terrain() const { return !world_.abilities().has_overhangs; }
  [[nodiscard]] double flying_speed();

  World world_;
  Scratch scratch_;
  Mode mode_ = Mode::orbit;
  DVec3 anchor_{0};
  DVec3 up_{0, 1, 0};
  DVec3 heading_{0, 0, -1};  ///< At right angles to `up_`.
  double pitch_ = 0;         ///< Degrees above the level.
  double distance_ = 0;      ///< From the eye to the anchor.
  double half_height_;
  double falling_ = 0;  ///< Metres a second.
  DVec3 velocity_{0};
};

/// Where a ray through a picture first meets the ground; see `Camera::ray`.
struct Pick {
  DVec3 position;
  DVec3 normal;
};
std::optional<Pick> pick(const World& world, const Camera& camera, const DVec2& point, Scratch& scratch);

}  // namespace knoll
