#include "sprite_region.glsl"

const uint boxInk = 0u, fringeInk = 1u, glyphInk = 2u, imageInk = 3u, nearestInk = 4u;

in vec4 vPlace;
flat in vec4 vShape, vColor, vClip;
flat in uint vInk;

uniform sampler2D glyphs;
uniform bool rendered; // the image is a camera's, which reads as linear light

out vec4 pixel;

// boxCoverage is how much of a pixel lies between a rounded box's edge and the inner edge of its outline.
float boxCoverage(vec2 at) {
	vec2 q = abs(at) - vShape.xy + vShape.z;
	float outside = length(max(q, 0.0)) + min(max(q.x, q.y), 0.0) - vShape.z;
	return clamp(0.5 - outside, 0.0, 1.0) - clamp(0.5 - outside - vShape.w, 0.0, 1.0);
}

void main() {
	vec2 at = vPlace.zw;
	vec4 paint = vec4(vInk == boxInk ? boxCoverage(at) : at.x);
#ifdef MASK
	if (vInk == glyphInk) {
		paint = textureLod(glyphs, at / vec2(textureSize(glyphs, 0)), 0.0).rrrr;
	}
#endif
#ifdef COLOR_MAP
	vec2 dx = dFdx(at), dy = dFdy(at);
	if (vInk >= imageInk) {
		vec2 how = filtering(vShape, max(length(dx), length(dy)));
		paint = sampled(at, limits(vShape, how.y), how.x, vInk == nearestInk);
		if (rendered) {
			vec3 c = max(paint.rgb, 0.0);
			paint = vec4(mix(12.92 * c, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c)), 1);
		}
	}
#endif
	vec2 inside = step(vClip.xy, vPlace.xy) * step(vPlace.xy, vClip.zw);
	pixel = vColor * paint * (inside.x * inside.y);
}
