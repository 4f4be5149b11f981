#include "post.glsl"

uniform sampler2D image;

vec3 tap(vec2 uv, float x, float y) {
	return textureLod(image, uv + vec2(x, y) / resolution, 0).rgb;
}

// Four bilinear taps, half a texel of the smaller picture away, make a tent. Alpha is the share that this
// wider glow takes of the sum.
vec4 effect(vec2 uv) {
	return vec4((tap(uv, -1, -1) + tap(uv, 1, -1) + tap(uv, -1, 1) + tap(uv, 1, 1)) / 4, 0.6);
}
