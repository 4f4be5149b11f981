#include "sprite_region.glsl"

uniform usamplerBuffer quads;

out vec2 vAt;
flat out vec4 vColor, vLimits;
flat out vec2 vFilter; // the level, and 1 for nearest

void main() {
	int first = (gl_VertexID >> 2) * 3;
	vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
	vec4 place = uintBitsToFloat(texelFetch(quads, first));
	uvec4 rest = texelFetch(quads, first + 1);
	vec4 region = uintBitsToFloat(texelFetch(quads, first + 2));
	vec2 down = uintBitsToFloat(rest.xy);

	gl_Position = vec4((place.xy + place.zw * corner.x + down * corner.y) * toClip.xy + toClip.zw, 0, 1);
	vec2 density = region.zw / max(vec2(length(place.zw), length(down)), 1e-6);
	vec2 how = filtering(region, max(density.x, density.y));
	vAt = region.xy + region.zw * corner;
	vColor = unpackUnorm4x8(rest.z);
	vLimits = limits(region, how.y);
	vFilter = vec2(how.x, float(rest.w & 1u));
}
