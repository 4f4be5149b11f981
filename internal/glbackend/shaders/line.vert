#include "frame.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;

flat out vec4 vColor;

void main() {
	// A step towards the eye moves nothing on screen, and lets a line win over the surface it lies on.
	gl_Position = viewProjection * vec4(mix(position, eye.xyz, 0.004), 1);
	vColor = color;
}
