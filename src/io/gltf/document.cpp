#include "io/gltf/document.hpp"

#include <string>
#include <utility>
#include <vector>

#include "io/gltf/accessor.hpp"
#include "io/gltf/compression.hpp"

namespace knoll::gltf {

tinygltf::Model load_document(Container container, const std::filesystem::path& folder) {
  std::vector<Bytes> buffers = load_buffers(container, folder);
  nlohmann::json& json = container.json;
  decompress(json, buffers);

  // TinyGLTF is kept from opening anything: it reads a plus sign in a URI as a space, searches the working folder, and
  // refuses the empty buffers of meshopt and the media type of WebP.
  const nlohmann::json images = std::move(json["images"]);
  for (const char* key : {"buffers", "images", "animations"}) json.erase(key);
  const std::string text = json.dump();
  tinygltf::Model file;
  std::string fault;
  std::string warning;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&file, &fault, &warning, text.data(),
                                                static_cast<unsigned>(text.size()), ""))
    throw Damaged("the glTF is damaged: " + fault.substr(0, fault.find('\n')));

  for (Bytes& bytes : buffers) file.buffers.emplace_back().data = std::move(bytes);
  for (const nlohmann::json& image : images) {
    file.images.emplace_back().uri = image.value("uri", "");
    file.images.back().bufferView = image.value("bufferView", -1);
  }
  return file;
}

}  // namespace knoll::gltf
