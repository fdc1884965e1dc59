in vec2 v_screen;
out vec4 o_color;

void main() { o_color = picture_along(normalize(u_rays * vec3(v_screen, 1.0)), KNOLL_FAR, vec3(0.0), knoll_no_water()); }
