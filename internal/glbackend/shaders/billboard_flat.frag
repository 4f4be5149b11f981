#include "billboard_color.glsl"

out vec4 pixel;

// In 2D colours are blended in sRGB, with premultiplied alpha.
void main() {
	vec4 color = billboardColor();
	// There is no tone mapping, so a colour that is too bright keeps its hue, and shows as more opaque.
	float peak = max(max(color.r, color.g), max(color.b, 1));
	vec3 c = max(color.rgb / peak, 0);
	color.a = min(color.a * sqrt(peak), 1);
	c = mix(12.92 * c, 1.055 * pow(c, vec3(1 / 2.4)) - 0.055, step(0.0031308, c));
#ifdef EMISSIVE
	pixel = vec4(c * color.a, 0);
#else
	pixel = vec4(c, 1) * color.a;
#endif
}
