// Built only where VTK is installed. The guard lets the linter pass where it is not.
#if __has_include(<vtkFlyingEdges3D.h>)

#include <vtkFlyingEdges3D.h>
#include <vtkImageData.h>
#include <vtkNew.h>

#include <cstdlib>

#include "isosurface.hpp"
#include "voxel/space.hpp"

namespace knoll::bench {
namespace {

void flying_edges(benchmark::State& state, int cells) {
  // The header of the function that does this is not valid C++20.
  setenv("VTK_SMP_BACKEND_IN_USE", "Sequential", 1);
  const std::vector<float> samples = noisy_ellipsoid(cells);
  const VoxelGrid grid{{{-1, -1, -1}, {cells + 1, cells + 1, cells + 1}}};
  const vtkNew<vtkImageData> image;
  image->SetDimensions(cells + 1, cells + 1, cells + 1);
  image->AllocateScalars(VTK_FLOAT, 1);
  auto* next = static_cast<float*>(image->GetScalarPointer());
  grid.box.grown(-1).for_each([&](const Voxel& at) { *next++ = samples[grid.index_of(at)]; });
  const vtkNew<vtkFlyingEdges3D> filter;
  filter->SetInputData(image);
  filter->SetValue(0, 0);
  filter->ComputeNormalsOn();
  filter->ComputeScalarsOff();
  while (state.KeepRunning()) {
    filter->Modified();
    filter->Update();
  }
  state.counters["triangles"] = static_cast<double>(filter->GetOutput()->GetNumberOfPolys());
  state.SetItemsProcessed(state.iterations() * cells * cells * cells);
}

BENCHMARK_CAPTURE(flying_edges, , 32)->Name("isosurface_32/vtk")->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(flying_edges, , 256)->Name("isosurface/vtk")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace knoll::bench

#endif
