layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in float a_tone;
layout(location = 7) in float a_altitude;
layout(location = 3) in vec4 a_weights_0;
layout(location = 4) in vec4 a_weights_1;
layout(location = 5) in vec4 a_weights_2;
layout(location = 6) in vec4 a_weights_3;

uniform mat4 u_projection;
uniform vec3 u_origin;

#ifndef DEPTH_ONLY
out vec4 v_place;
CENTROID out vec4 v_normal_tone;
CENTROID out vec4 v_weights[MATERIALS / 4];
#endif

void main() {
  vec3 position = a_position + u_origin;
  gl_Position = u_projection * vec4(position, 1.0);
#ifndef DEPTH_ONLY
  v_place = vec4(position, a_altitude);
  v_normal_tone = vec4(a_normal, a_tone);
  vec4 weights[4] = vec4[4](a_weights_0, a_weights_1, a_weights_2, a_weights_3);
  for (int i = 0; i < MATERIALS / 4; ++i) v_weights[i] = weights[i];
#endif
}
