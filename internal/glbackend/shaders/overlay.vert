layout(location = 0) in vec4 place; // in pixels, then what the ink makes of it
layout(location = 1) in vec4 shape;
layout(location = 2) in vec4 color;
layout(location = 3) in uvec4 clip;
layout(location = 4) in uint ink;

uniform vec4 toClip;

out vec4 vPlace;
flat out vec4 vShape, vColor, vClip;
flat out uint vInk;

void main() {
	gl_Position = vec4(place.xy * toClip.xy + toClip.zw, 0, 1);
	vPlace = place;
	vShape = shape;
	vColor = color;
	vClip = vec4(clip);
	vInk = ink;
}
