// From samples to triangles with normals, on one thread. Knoll also makes the seams to coarser chunks.

#include "mesh/isosurface.hpp"

#include "field/noise/noise.hpp"
#include "isosurface.hpp"
#include "voxel/space.hpp"

namespace knoll::bench {

std::vector<float> noisy_ellipsoid(int cells) {
  const VoxelGrid grid{{{-1, -1, -1}, {cells + 1, cells + 1, cells + 1}}};
  std::vector<double> places(grid.along(0));
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = (static_cast<double>(i) - 1) / cells - 0.5;
  std::vector<float> samples(grid.size());
  Scratch scratch;
  Noise({.scale = 0.3, .octaves = 4}, 3, {}, 0.25)
      .sample({.dimensions = 3, .is_grid = true, .axes = {places, places, places}}, samples, scratch);
  grid.box.for_each([&](const Voxel& at) {
    const DVec3 place = DVec3(at[0], at[1], at[2]) / static_cast<double>(cells) - 0.5;
    samples[grid.index_of(at)] += static_cast<float>(1 - length(place / DVec3(0.43, 0.33, 0.38)));
  });
  return samples;
}

namespace {

void mesh_cubes(benchmark::State& state, int cells) {
  const std::vector<float> samples = noisy_ellipsoid(cells);
  const VoxelGrid grid{{{-1, -1, -1}, {cells + 1, cells + 1, cells + 1}}};
  Scratch scratch;
  std::size_t triangles = 0;
  while (state.KeepRunning()) {
    std::vector<Isosurface> surfaces;
    VoxelBox{{0, 0, 0}, {cells - 1, cells - 1, cells - 1}}.cubes(5).for_each([&](const Voxel& cube) {
      surfaces.push_back(isosurface({&samples[grid.index_of(voxels_of(cube, 5).low)], grid.strides()}, 1, scratch));
    });
    triangles = 0;
    for (const Isosurface& surface : surfaces) triangles += surface.mesh.indices.size() / 3;
  }
  state.counters["triangles"] = static_cast<double>(triangles);
  state.SetItemsProcessed(state.iterations() * cells * cells * cells);
}

BENCHMARK_CAPTURE(mesh_cubes, , 32)->Name("isosurface_32/knoll")->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(mesh_cubes, , 256)->Name("isosurface/knoll")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace knoll::bench
