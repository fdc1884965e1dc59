// KnollStream: a streamer of chunks to draw, or of chunks to collide with, whose events are dictionaries.
#pragma once

#include "classes.hpp"

namespace knoll::godot {

Class stream_class();

}  // namespace knoll::godot
