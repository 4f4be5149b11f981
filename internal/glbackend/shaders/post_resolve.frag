#include "post.glsl"
#include "tonemap.glsl"

uniform sampler2DMS image;
uniform int count;
uniform float exposure;

// The samples are averaged as the display will show them, and the mean is turned back into light. A plain
// mean would let one bright sample fill its pixel, and leave the edge as jagged as without MSAA.
vec4 effect(vec2 uv) {
	vec4 sum = vec4(0);
	for (int i = 0; i < count; i++) {
		vec4 c = texelFetch(image, ivec2(uv * resolution), i);
#ifndef ENCODED
		c.rgb = squeezed(clamp(c.rgb, 0, 60000) * mix(1, exposure, clamp(c.a, 0, 1)));
#endif
		sum += c;
	}
	sum /= count;
#ifdef ENCODED
	return vec4(mix(12.92 * sum.rgb, 1.055 * pow(max(sum.rgb, 1e-6), vec3(1 / 2.4)) - 0.055, step(0.0031308, sum.rgb)), sum.a);
#else
	return vec4(min(unsqueezed(sum.rgb) / mix(1, exposure, clamp(sum.a, 0, 1)), 60000), sum.a);
#endif
}
