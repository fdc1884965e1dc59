in vec2 v_screen;
out vec4 o_color;

void main() { o_color = picture_of_nothing(normalize(u_rays * vec3(v_screen, 1.0))); }
