#include "post.glsl"

vec4 effect(vec2 uv) {
	gl_FragDepth = textureLod(sceneDepth, uv, 0).r;
	return vec4(0);
}
