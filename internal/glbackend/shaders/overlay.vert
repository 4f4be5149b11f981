#include "frame.glsl"

layout(location = 0) in vec4 place; // in pixels, then in texels
layout(location = 1) in vec4 color;

uniform sampler2D colorMap;

out vec4 vColor;
out vec2 vUV;

void main() {
	gl_Position = vec4(place.xy * pixelToClip.xy + pixelToClip.zw, 0, 1);
	vUV = place.zw / vec2(textureSize(colorMap, 0));
	vColor = color;
}
