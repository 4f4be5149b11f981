#include "frame.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;

flat out vec4 vColor;

void main() {
	// A step towards the eye moves nothing on screen, and lets a line win over the surface it lies on.
	vec3 toEye = eye.xyz - position;
	toEye = mix(toEye, back.xyz * dot(toEye, back.xyz), back.w);
	gl_Position = viewProjection * vec4(position + 0.004 * toEye, 1);
	vColor = color;
}
