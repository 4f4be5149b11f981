#include "post.glsl"
#include "tonemap.glsl"

uniform sampler2D image;
uniform float exposure, bloomThreshold;

// tap returns what is above the threshold, eased in, times a weight, and that weight. The weight falls as
// the light rises, so that one blazing pixel cannot outshine its neighbours, while a bright area keeps its
// strength.
vec4 tap(vec2 uv) {
	vec4 texel = textureLod(image, uv, 0);
	vec3 c = clamp(texel.rgb, 0, 60000) * mix(1, exposure, clamp(texel.a, 0, 1));
	float peak = max(peakOf(c), 1e-4), over = clamp(peak - bloomThreshold, 0, 64);
	over *= over / (over + 0.5);
	return vec4(c * (over / peak), 1) / (1 + 0.125 * over);
}

// Nine bilinear taps cover 6x6 texels. At a quarter of the size, every texel then counts the same.
vec4 effect(vec2 uv) {
	vec3 d = vec3(0.5 / resolution, 0);
	vec4 sum = 4 * tap(uv) + 2 * (tap(uv + d.xz) + tap(uv - d.xz) + tap(uv + d.zy) + tap(uv - d.zy)) +
		tap(uv + d.xy) + tap(uv - d.xy) + tap(uv + vec2(d.x, -d.y)) + tap(uv + vec2(-d.x, d.y));
	return vec4(sum.rgb / sum.a, 1);
}
