#include "post.glsl"

// A stored depth was not taken at this pixel's middle. The farthest around keeps a line from sinking into the
// slope that it lies on.
vec4 effect(vec2 uv) {
	vec2 corner = 0.5 / vec2(textureSize(sceneDepth, 0));
	vec4 d = max(textureGather(sceneDepth, uv - corner), textureGather(sceneDepth, uv + corner));
	gl_FragDepth = max(max(d.x, d.y), max(d.z, d.w));
	return vec4(0);
}
