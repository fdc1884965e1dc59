layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec4 a_flow_depth;

uniform mat4 u_projection;
uniform vec3 u_origin;

out vec3 v_position;
CENTROID out vec3 v_normal;
CENTROID out vec4 v_flow_depth;

void main() {
  v_position = a_position + u_origin;
  v_normal = a_normal;
  v_flow_depth = a_flow_depth;
  gl_Position = u_projection * vec4(v_position, 1.0);
}
