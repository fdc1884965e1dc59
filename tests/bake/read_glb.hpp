#pragma once

#include <gtest/gtest.h>
#include <tiny_gltf.h>

#include <filesystem>
#include <string>

namespace knoll::test {

inline tinygltf::Model read_glb(const std::filesystem::path& path) {
  tinygltf::Model model;
  std::string faults;
  EXPECT_TRUE(tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &faults, &faults, path)) << faults;
  return model;
}

}  // namespace knoll::test
