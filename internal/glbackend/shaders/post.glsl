// What every full-screen shader is given. It defines effect, whose uv runs from the bottom left.
vec4 effect(vec2 uv);

uniform sampler2D source; // what is on the pass's target so far
uniform sampler2D sceneDepth;
uniform vec2 resolution; // of the target, in pixels
uniform float time;

uniform vec4 postDepth;
uniform mat4 postToWorld;
in vec2 postUV;
out vec4 postPixel;

float sceneDistance(vec2 uv) {
	float d = textureLod(sceneDepth, uv, 0).r;
	return (postDepth.x * d + postDepth.y) / (postDepth.z * d + postDepth.w);
}

vec3 scenePosition(vec2 uv) {
	vec4 p = postToWorld * vec4(vec3(uv, textureLod(sceneDepth, uv, 0).r) * 2 - 1, 1);
	return p.xyz / p.w;
}

void main() {
	postPixel = effect(postUV);
}
