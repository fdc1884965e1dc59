#pragma once

#include "world/ground/landform.hpp"
#include "world/volume/density.hpp"

namespace knoll {

/// The natural shape of a world of voxels.
class VolumeLandform final : public Landform {
 public:
  /// Compiles `[[density]]`.
  VolumeLandform(std::shared_ptr<const Domain> domain, const Settings& settings, FieldCompiler& fields,
                 const Jobs& jobs)
      : domain_(std::move(domain)), density_(std::make_shared<Density>(settings, fields, jobs)) {}

  [[nodiscard]] std::string_view name() const override { return "density"; }
  [[nodiscard]] const Field& field() const override { return density_->field; }
  [[nodiscard]] Range heights() const override { return density_->altitudes; }
  [[nodiscard]] std::vector<MaterialSettings> default_materials() const override {
    return {{.name = "rock", .texture_scale = 8}};
  }
  [[nodiscard]] TownLand land_for_towns(const std::vector<TownSettings>& towns) const override;
  [[nodiscard]] std::shared_ptr<const Ground> ground(const Earthworks& earthworks,
                                                     std::shared_ptr<const Painter> painter) const override;

 private:
  std::shared_ptr<const Domain> domain_;
  std::shared_ptr<const Density> density_;
};

}  // namespace knoll
