// The G-buffer of the high quality. Each pixel has four words: x is the distance along the ray, y the normal and tone,
// and z and w are eight material weights. A distance of 0 marks the sky. A negative distance marks an object, which has
// its roughness for a tone, its colour and metalness in z, and its emission in w. Values are packed into integers because OpenGL ES 3.0 cannot render to
// float textures.

uint pack_bytes(vec4 shares) {
  uvec4 bytes = uvec4(clamp(shares, 0.0, 1.0) * 255.0 + 0.5) << uvec4(0, 8, 16, 24);
  return bytes.x | bytes.y | bytes.z | bytes.w;
}

vec4 unpack_bytes(uint bits) { return vec4((uvec4(bits) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0; }

// Three bytes hold the hue, and the fourth the root of the brightness, up to 16.
uint pack_emission(vec3 light) {
  float most = max(max(light.r, light.g), max(light.b, 1e-9));
  return pack_bytes(sqrt(vec4(light / most, most / 16.0)));
}

vec3 unpack_emission(uint bits) {
  vec4 roots = unpack_bytes(bits);
  return roots.rgb * roots.rgb * (16.0 * roots.a * roots.a);
}

vec2 fold(vec2 v) { return (1.0 - abs(v.yx)) * (step(0.0, v) * 2.0 - 1.0); }

// An octahedral encoding of the normal in the low 24 bits, and the tone in the high 8.
uint pack_normal(vec3 n, float tone) {
  n /= abs(n.x) + abs(n.y) + abs(n.z);
  uvec2 bits = uvec2((n.z >= 0.0 ? n.xy : fold(n.xy)) * 2047.0 + 2047.5);
  return bits.x | (bits.y << 12) | (uint(knoll_saturate(tone) * 255.0 + 0.5) << 24);
}

vec3 unpack_normal(uint bits) {
  vec2 flat_place = vec2(uvec2(bits, bits >> 12) & 4095u) / 2047.0 - 1.0;
  float z = 1.0 - abs(flat_place.x) - abs(flat_place.y);
  return normalize(vec3(z >= 0.0 ? flat_place : fold(flat_place), z));
}

// A current's speed along each axis, up to a wave's size a second, and how much of it is rapids.
uint pack_current(vec3 flow, float rapids) { return pack_bytes(vec4((flow * LOOK.wave_place.w * 127.0 + 127.0) / 255.0, rapids)); }

vec4 unpack_current(uint bits) {
  vec4 bytes = unpack_bytes(bits);
  return vec4((round(bytes.xyz * 255.0) - 127.0) / (127.0 * LOOK.wave_place.w), bytes.w);
}

vec3 ray_through(vec2 pixel, vec2 size) { return normalize(u_rays * vec3(2.0 * pixel / size - 1.0, 1.0)); }
