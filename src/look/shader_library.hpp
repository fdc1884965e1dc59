#pragma once

#include <span>
#include <string>

#include "base/embedded.hpp"

namespace knoll {

/// The files in shaders/.
std::span<const EmbeddedFile> look_files();

/// All the look's shader functions as one text, each file after those that it uses. It declares no uniform.
const std::string& shader_library();

/// What HLSL needs before that text.
const std::string& hlsl_prelude();

}  // namespace knoll
