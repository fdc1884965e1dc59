#pragma once

// GDAL, loaded when it is first needed, and confined to local raster files. Only sources of `io` include this.

#include <gdal.h>
#include <ogr_srs_api.h>

#include <memory>
#include <string>

#include "base/diagnostic.hpp"

/// A function of GDAL's or PROJ's C API, as in `KNOLL_GDAL(GDALClose)(dataset)`. `gdal::load` must have succeeded.
#define KNOLL_GDAL(name) reinterpret_cast<decltype(&(name))>(::knoll::gdal::function(#name))

namespace knoll::gdal {

Status load();
void* function(const char* name);

/// While it exists, it keeps the first error that GDAL reports on this thread, and nothing is printed.
class Faults {
 public:
  Faults();
  ~Faults();
  Faults(const Faults&) = delete;
  Faults& operator=(const Faults&) = delete;

  std::string first;
};

struct CloseDataset {
  void operator()(GDALDatasetH dataset) const { KNOLL_GDAL(GDALClose)(dataset); }
};
using Dataset = std::unique_ptr<void, CloseDataset>;

struct ReleaseSystem {
  void operator()(OGRSpatialReferenceH system) const { KNOLL_GDAL(OSRRelease)(system); }
};
using System = std::unique_ptr<void, ReleaseSystem>;

/// The coordinate system of a Georeference, with east before north. Null if the text is not one.
System system_of(const std::string& text);

/// A name in GDAL's file system in memory, whose file is removed with it.
class MemoryFile {
 public:
  explicit MemoryFile(const char* extension);
  ~MemoryFile();
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  const std::string name;
};

}  // namespace knoll::gdal
