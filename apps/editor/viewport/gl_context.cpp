#include "viewport/gl_context.hpp"

#include <QOffscreenSurface>
#include <QOpenGLContext>

namespace knoll::editor {

EnterGl gl_for_thread() {
  QSurfaceFormat format;
  format.setRenderableType(QSurfaceFormat::OpenGL);
  format.setVersion(3, 3);
  format.setProfile(QSurfaceFormat::CoreProfile);
  const auto surface = std::make_shared<QOffscreenSurface>();
  surface->setFormat(format);
  surface->create();
  return [surface, format]() -> Result<std::shared_ptr<void>> {
    auto context = std::make_shared<QOpenGLContext>();
    context->setFormat(format);
    if (surface->isValid() && context->create() && context->format().version() >= format.version() &&
        context->makeCurrent(surface.get()))
      return context;
    if (Result<std::shared_ptr<void>> headless = enter_headless_gl()) return headless;
    return failure("the editor cannot draw, as this computer offers neither OpenGL 3.3 nor OpenGL ES 3.0",
                   "update the graphics driver. No GPU is needed: on Debian and Ubuntu install libegl-mesa0 and "
                   "libgl1-mesa-dri");
  };
}

QImage image_of(const Image& rgb) {
  const auto width = static_cast<int>(rgb.width);
  return QImage(rgb.values.data(), width, static_cast<int>(rgb.rows), qsizetype{3} * width, QImage::Format_RGB888)
      .convertToFormat(QImage::Format_RGB32);
}

}  // namespace knoll::editor
