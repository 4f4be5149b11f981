#include "post.glsl"
#include "post_luma.glsl"

vec4 effect(vec2 uv) {
	ivec2 p = ivec2(uv * resolution);
	float m = lumaAt(p), n = lumaAt(p + ivec2(0, 1)), s = lumaAt(p - ivec2(0, 1)), e = lumaAt(p + ivec2(1, 0)), w = lumaAt(p - ivec2(1, 0));
	float most = max(m, max(max(n, s), max(e, w)));
	if (!isEdge(most - min(m, min(min(n, s), min(e, w))), most)) {
		discard;
	}
	return vec4(0);
}
