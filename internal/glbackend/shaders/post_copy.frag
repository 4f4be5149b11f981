#include "post.glsl"

uniform sampler2D image;

vec4 effect(vec2 uv) {
	return textureLod(image, uv, 0);
}
