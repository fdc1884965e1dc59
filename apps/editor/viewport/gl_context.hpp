#pragma once

#include <QImage>

#include "view/live/renderer_cache.hpp"

namespace knoll::editor {

/// Returns a function with which a render thread makes an OpenGL context current. Call this on the main thread, and
/// keep the result alive there until the render thread has ended, because it owns a Qt surface.
EnterGl gl_for_thread();

QImage image_of(const Image& rgb);

}  // namespace knoll::editor
