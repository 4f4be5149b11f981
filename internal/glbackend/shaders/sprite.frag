#include "sprite_region.glsl"

in vec2 vAt;
flat in vec4 vColor, vLimits;
flat in vec2 vFilter;

out vec4 pixel;

void main() {
	pixel = vColor * sampled(vAt, vLimits, vFilter.x, vFilter.y > 0.5);
}
