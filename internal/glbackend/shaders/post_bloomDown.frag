#include "post.glsl"

uniform sampler2D image;

vec3 tap(vec2 uv, float x, float y) {
	return textureLod(image, uv + vec2(x, y) / resolution, 0).rgb;
}

// Thirteen taps make five overlapping boxes, which halve a picture without it shimmering as it moves.
vec4 effect(vec2 uv) {
	vec3 inner = tap(uv, 0, 0) + tap(uv, -0.5, -0.5) + tap(uv, 0.5, -0.5) + tap(uv, -0.5, 0.5) + tap(uv, 0.5, 0.5);
	vec3 sides = tap(uv, -1, 0) + tap(uv, 1, 0) + tap(uv, 0, -1) + tap(uv, 0, 1);
	vec3 corners = tap(uv, -1, -1) + tap(uv, 1, -1) + tap(uv, -1, 1) + tap(uv, 1, 1);
	return vec4(inner / 8 + sides / 16 + corners / 32, 1);
}
