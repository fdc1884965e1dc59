// A driver that takes only small textures, as a cheap phone's does.

#include <epoxy/gl.h>
#include <gmock/gmock.h>

#include "support/pictures.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

/// While it lives, the driver says that it takes 64 pixels a side, and the largest texture is recorded.
class SmallDriver {
 public:
  SmallDriver() {
    // Epoxy's pointers lead to the driver once they have been called.
    GLint unused = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &unused);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, 1, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    largest = 0;
    get = std::exchange(epoxy_glGetIntegerv, [](GLenum name, GLint* value) {
      get(name, value);
      if (name == GL_MAX_TEXTURE_SIZE) *value = 64;
    });
    flat = std::exchange(epoxy_glTexImage2D,
                         [](auto target, auto level, auto format, auto width, auto rows, auto... rest) {
                           largest = std::max({largest, width, rows});
                           flat(target, level, format, width, rows, rest...);
                         });
    deep = std::exchange(epoxy_glTexImage3D,
                         [](auto target, auto level, auto format, auto width, auto rows, auto... rest) {
                           largest = std::max({largest, width, rows});
                           deep(target, level, format, width, rows, rest...);
                         });
  }
  ~SmallDriver() {
    epoxy_glGetIntegerv = get;
    epoxy_glTexImage2D = flat;
    epoxy_glTexImage3D = deep;
  }
  SmallDriver(const SmallDriver&) = delete;
  SmallDriver& operator=(const SmallDriver&) = delete;

  static inline GLsizei largest = 0;

 private:
  static inline PFNGLGETINTEGERVPROC get = nullptr;
  static inline PFNGLTEXIMAGE2DPROC flat = nullptr;
  static inline PFNGLTEXIMAGE3DPROC deep = nullptr;
};

TEST(Renderer, NoTextureIsLargerThanTheDriverTakes) {
  const auto context = must(HeadlessContext::create());
  const SmallDriver driver;
  const World world =
      world_of(endless + "height = [{type = 'constant'}]\nlook.view_distance = 300\nscatter = [{model = 'rock'}]");
  std::vector<Model> models = models_of(world);
  ModelPart& part = models[0].parts[0];
  part.uvs.resize(part.mesh.positions.size());
  part.texture = std::make_shared<Image>(300, 5, 4, 200);
  ModelPart cutout = part;
  cutout.cutoff = 0.5;
  models[0].parts.push_back(cutout);
  const auto renderer = must(Renderer::create(Quality::high, world.materials(), models));
  const Shot shot = must(shot_from(world, {.eye = {0, 30, 0}}, 1));
  EXPECT_GT(color_near(must(render_still(world, *renderer, {shot, 48, 48}, {})), 24, 24).y, 0.1);
  EXPECT_EQ(SmallDriver::largest, 64);
  EXPECT_THAT(all_text(render_still(world, *renderer, {shot, 65, 48}, {}).error()),
              testing::HasSubstr("at most 64 pixels"));
}

}  // namespace
}  // namespace knoll::test
