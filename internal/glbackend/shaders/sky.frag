#include "frame.glsl"
#include "skyblock.glsl"
#include "output.glsl"

in vec3 vRay;

uniform sampler2D colorMap; // the panorama, or the clouds' noise
uniform vec3 zenith, haze, away, toward, glow, disc, ground, cloud, rim;
uniform vec3 weather; // how much night there is, the clouds' cover, and their drift
uniform vec4 exposed; // the cosine and sine of the rotation, the energy, and a pixel's angle

out vec4 pixel;

// clearSky is the upper half of sky.Radiance.
vec3 clearSky(vec3 d, float cosine) {
	float low = 1.0 - max(d.y, 0.0);
	low *= low * low;
	return mix(mix(zenith, haze, low), mix(away, toward, sunward(cosine)), low * low * low) + glow * (0.012 / (1.012 - cosine));
}

// inDisc is the share of a pixel that lies within an angle of the direction c.
float inDisc(vec3 d, vec3 c, float radius) {
	return clamp((radius - distance(d, c)) / exposed.w + 0.5, 0.0, 1.0);
}

vec3 scramble(vec3 cell) {
	uvec3 v = uvec3(ivec3(cell) + 512) * uvec3(0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du);
	uint h = v.x ^ v.y ^ v.z;
	h = (h ^ (h >> 15)) * 0x2C1B3C6Du;
	h = (h ^ (h >> 13)) * 0x297A2D39u;
	return vec3((uvec3(h) >> uvec3(2, 12, 22)) & 1023u) / 1023.0;
}

// nightLights is the moon and the stars. Each cell of a grid holds a star, which shows if it lies near the unit sphere.
vec3 nightLights(vec3 d) {
	const float cells = 45.0;
	vec3 cell = floor(d * cells), chance = scramble(cell), star = cell + 0.25 + 0.5 * chance;
	float radius = clamp(exposed.w, 0.0012, 0.0045), bright = fract(37.0 * chance.x + 11.0 * chance.y);
	float shown = max(1.0 - distance(d, normalize(star)) / radius, 0.0) * step(abs(length(star) - cells), 0.2);
	bright *= bright;
	vec3 stars = mix(vec3(1, 0.85, 0.7), vec3(0.7, 0.85, 1), chance.z) * shown * (0.04 + bright * bright * bright * bright) * min(4.0 * d.y, 1.0);
	vec3 halo = vec3(0.07, 0.09, 0.13) * (0.004 / (1.004 + dot(d, skySun.xyz)));
	return mix(max(stars, 0.0) + halo, vec3(1.3, 1.35, 1.4), inDisc(d, -skySun.xyz, 0.022));
}

// clouded lays a flat layer of clouds over a colour. A cloud is lit where it thins out towards the light.
vec3 clouded(vec3 color, vec3 d, float cosine) {
	float up = max(d.y, 0.0);
	vec2 uv = 0.16 * d.xz / (up + 0.12) + vec2(weather.z, 0);
	float here = 0.88 * textureLod(colorMap, uv, 0.0).r + 0.12 * textureLod(colorMap, uv.yx * 5.0, 0.0).r;
	float sunSide = textureLod(colorMap, uv + 0.012 * skySun.xz, 0.0).r;
	float thickness = here - mix(0.75, 0.1, weather.y);
	float lit = clamp(0.95 + 2.5 * (here - sunSide) - 1.7 * thickness, 0.0, 1.0);
	vec3 shade = mix(cloud, rim, lit) + glow * (0.02 / (1.03 - cosine));
	return mix(color, shade, smoothstep(0.0, 0.16, thickness) * smoothstep(0.01, 0.2, up));
}

void main() {
	vec3 d = normalize(vRay);
#ifdef PANORAMA
	vec3 p = vec3(exposed.x * d.x - exposed.y * d.z, d.y, exposed.y * d.x + exposed.x * d.z);
	vec2 angles = vec2(atan(p.x, 1e-12 - p.z), acos(clamp(p.y, -1.0, 1.0)));
	vec3 color = textureLod(colorMap, angles * vec2(0.15915494, 0.31830989) + vec2(0.5, 0), 0.0).rgb;
#else
	float cosine = dot(d, skySun.xyz), down = max(-d.y, 0.0), above = clamp(d.y / exposed.w + 0.5, 0.0, 1.0);
	vec3 color = clearSky(d, cosine) + disc * (above * inDisc(d, skySun.xyz, 0.016));
#ifdef NIGHT
	color += weather.x * above * nightLights(d);
#endif
#ifdef CLOUDS
	color = clouded(color, d, cosine);
#endif
	color = mix(color, ground, 1.12 * down / (down + 0.12));
#endif
	color *= exposed.z;
#ifdef FOG
	// Fog of one density would hide the whole sky, so here it thins out with height at some least rate.
	float depth = exp(min(fogShape.w - fogShape.y * fogShape.z * max(d.y, 0.0), 20.0)) / (max(fogShape.y, 0.12) * max(d.y, 1e-6));
	color = mix(fogColor(d), color, exp(-depth));
#endif
#ifdef CAPTURE
	pixel = vec4(color, 1);
#else
	pixel = written(vec4(color, 1), false);
#endif
}
