#pragma once

#include "field/compiler.hpp"

namespace knoll {

template <class MaybeInput>
Param amplitude_param(MaybeInput& amplitude, std::string_view help) {
  return param("amplitude", amplitude).limits(-1e8, 1e8).slider(0, 2000).help(help);
}

template <class MaybeNumber>
Param scale_param(MaybeNumber& scale, std::string_view help) {
  return param("scale", scale).unit("m").limits(1e-3, 1e9).slider(1, 10'000).help(help);
}

/// Multiplies a layer's values by its amplitude.
inline void amplify(const LayerWork& work, const Source& amplitude) {
  if (amplitude.is_constant()) {
    scale_values(amplitude.constant, work.out, work.out);
  } else {
    blend(Blend::multiply, 1, work.batch.values_of(amplitude), {}, work.out);
  }
}

}  // namespace knoll
