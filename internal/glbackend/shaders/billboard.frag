#include "frame.glsl"
#include "surface.glsl"
#include "environment.glsl"
#include "output.glsl"

flat in vec4 vColor;
flat in vec3 vPlace;
in vec2 vCorner;

uniform sampler2D colorMap;

out vec4 pixel;

void main() {
	pixel = vColor;
#ifdef COLOR_MAP
	pixel *= texture(colorMap, vCorner * vec2(0.5, -0.5) + 0.5);
#else
	float fade = max(1 - dot(vCorner, vCorner), 0);
	pixel.a *= fade * fade;
#endif
#ifdef EMISSIVE
	// Light that is added fades with the fog, but brings none of its own.
	pixel.rgb = fogged(pixel.rgb, vPlace) - fogged(vec3(0), vPlace);
#else
	pixel.rgb = fogged(pixel.rgb, vPlace);
#endif
	pixel = written(pixel, false);
}
