#include "post.glsl"
#include "tonemap.glsl"

uniform sampler2D image;
uniform float exposure;

// This turns a picture back into light, for glass, which is then tone mapped again. The inverse of PBR
// Neutral stands in for those of the other curves.
vec4 effect(vec2 uv) {
	vec4 texel = textureLod(image, uv, 0);
	vec3 c = texel.rgb;
#ifdef ENCODED
	c = mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
#if defined(TONE_NEUTRAL) || defined(TONE_ACES) || defined(TONE_AGX)
	c = unsqueezed(min(c, 0.98));
	float least = min(min(c.r, 0.04), min(c.g, c.b));
	c += sqrt(least / 6.25) - least;
#endif
	c /= exposure;
#endif
	return vec4(c, texel.a);
}
