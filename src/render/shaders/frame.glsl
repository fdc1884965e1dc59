// What every fragment shader of the renderer has, after the functions of the look.

uniform vec4 u_look[KNOLL_LOOK_ROWS];
uniform mat3 u_rays;  // From (x, y, 1) on the screen, each -1 to 1, to a direction.
uniform sampler3D u_noise;

#define LOOK knoll_look(u_look)
