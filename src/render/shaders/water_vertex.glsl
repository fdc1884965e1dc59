layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in float a_depth;

uniform mat4 u_projection;
uniform vec3 u_origin;

out vec3 v_position;
CENTROID out vec4 v_normal_depth;

void main() {
  v_position = a_position + u_origin;
  v_normal_depth = vec4(a_normal, a_depth);
  gl_Position = u_projection * vec4(v_position, 1.0);
}
