#pragma once

#include <QImage>

#include "view/live/renderer_cache.hpp"

namespace knoll::editor {

/// For a thread that draws. Call it on the main thread, and keep the result there until that thread has ended.
EnterGl gl_for_thread();

QImage image_of(const Image& rgb);

}  // namespace knoll::editor
