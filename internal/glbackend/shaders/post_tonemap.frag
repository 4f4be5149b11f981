#include "post.glsl"
#include "tonemap.glsl"

uniform sampler2D image;
uniform float exposure, dither;
#ifdef GLOW
uniform sampler2D glow;
uniform float bloom;
#endif

vec4 effect(vec2 uv) {
#ifdef ALIGNED
	vec4 c = texelFetch(image, ivec2(uv * resolution), 0);
#else
	vec4 c = textureLod(image, uv, 0);
#endif
	float share = clamp(c.a, 0, 1), grain = share;
	vec3 light = clamp(c.rgb, 0, 60000), exact = min(light, 1);
	light *= exposure;
#ifdef GLOW
	vec3 halo = bloom * textureLod(glow, uv, 0).rgb;
	float strength = peakOf(halo);
	light += halo;
	exact += (1 - exact) * halo / (1 + strength);
	grain = min(grain + 1000 * strength, 1);
#endif
	vec3 shown = mix(exact, toneMapped(light), share);
	// The noise is a low-discrepancy pattern one step of sRGB deep. The root is near to that curve's slope.
	float noise = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
	return vec4(shown + dither * grain * noise * (2.1 / 255) * sqrt(shown), 1);
}
