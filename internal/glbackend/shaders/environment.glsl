#include "skyblock.glsl"

uniform samplerCube environmentMap;
#ifdef PROBES
uniform samplerCubeArray probeMap;
const float lastProbeLevel = 5.0;
#endif

// skyIrradiance is what a white matte surface shows of the sky.
vec3 skyIrradiance(vec3 n) {
	vec3 sum = skyBands[0].rgb + skyBands[2].rgb * n.y;
#ifdef SKY
	sum += skyBands[1].rgb * n.x + skyBands[3].rgb * n.z + skyBands[4].rgb * (n.x * n.y) + skyBands[5].rgb * (n.y * n.z)
		+ skyBands[6].rgb * (n.x * n.z) + skyBands[7].rgb * (n.x * n.x - n.z * n.z) + skyBands[8].rgb * (n.y * n.y);
	sum = max(sum, 0.0);
#endif
	return sum;
}

// blurOf is how far along its levels a cube map holds a roughness. It is the inverse of levelRoughness in skycube.go.
float blurOf(float roughness) {
	return roughness * (2.0 - roughness);
}

// skyRadiance is what a perfect reflector of some roughness shows of the sky.
vec3 skyRadiance(vec3 d, float roughness) {
#ifdef SKY
	return skyLook.z * textureLod(environmentMap, skyward(d), skyLook.w * blurOf(roughness)).rgb;
#else
	// The ambient colours, with a horizon between them at which they differ most. That makes metal read as metal.
	float blur = roughness * roughness;
	float side = d.y / (abs(d.y) * (1.0 - blur) + blur + 0.004);
	return max(skyBands[0].rgb + skyBands[2].rgb * side * mix(1.7 - 1.2 * abs(d.y), 1.0, blur), 0.0);
#endif
}

// addProbes replaces the sky's light with that of the probes around a place.
void addProbes(vec3 position, vec3 normal, vec3 ray, float roughness, inout vec3 irradiance, inout vec3 radiance) {
#ifdef PROBES
	vec4 diffuse = vec4(0), glossy = vec4(0); // sums, and their weights
	for (int i = 0; i < probeCount.x; i++) {
		mat3 toWorld = mat3(probes[i].row0.xyz, probes[i].row1.xyz, probes[i].row2.xyz);
		vec3 p = position * toWorld + vec3(probes[i].row0.w, probes[i].row1.w, probes[i].row2.w);
		vec4 extent = probes[i].extent, look = probes[i].look;
		vec3 outside = max(abs(p) - extent.xyz, 0.0);
		float weight = 1.0 - smoothstep(0.0, 1.0, length(outside) * extent.w);
		if (weight <= 0.0) {
			continue;
		}
#ifdef GLOSSY
		// The picture is read where the ray meets the box, as seen from its centre.
		vec3 d = ray * toWorld;
		p = clamp(p, -extent.xyz, extent.xyz);
		vec3 reach = (extent.xyz - p * sign(d)) / max(abs(d), 1e-5);
		vec3 hit = normalize(p + d * (min(reach.x, min(reach.y, reach.z)) + 1e-3));
		vec3 seen = mix(toWorld * hit, ray, roughness * roughness);
		glossy += weight * (1.0 - glossy.a) * vec4(look.y * textureLod(probeMap, vec4(seen, look.x), lastProbeLevel * blurOf(roughness)).rgb, 1);
#endif
		if (look.z > 0.0) {
			// At a roughness of 1 the filter is the cosine, so the last level is the irradiance.
			diffuse += weight * (1.0 - diffuse.a) * vec4(look.y * textureLod(probeMap, vec4(normal, look.x), lastProbeLevel).rgb, 1);
		}
	}
	irradiance = irradiance * (1.0 - diffuse.a) + diffuse.rgb;
	radiance = radiance * (1.0 - glossy.a) + glossy.rgb;
#endif
}

#ifdef MIRROR
uniform sampler2D mirrorMap;
uniform mat4 mirrorMatrix; // from the world to the clip space of its picture
uniform vec4 mirrorPart;   // the share of mirrorMap that the picture fills, and half a texel
uniform float mirrorFocus; // the texels in a radian

// mirrored is what a flat mirror shows at a place on it.
vec3 mirrored(vec3 position, float roughness) {
	vec4 clip = mirrorMatrix * vec4(position, 1);
	vec2 uv = (clip.xy / max(clip.w, 1e-4) * 0.5 + 0.5) * mirrorPart.xy;
	float texels = clamp(0.5 * roughness * roughness * mirrorFocus, 1.0, 32.0);
	vec2 margin = mirrorPart.zw * texels, last = max(mirrorPart.xy - (2.0 * margin - mirrorPart.zw), margin);
	if (texels <= 1.0) {
		return textureLod(mirrorMap, clamp(uv, margin, last), 0.0).rgb;
	}
	vec3 sum = vec3(0);
	for (int i = 0; i < 4; i++) {
		vec2 corner = vec2(i & 1, i >> 1) * 2.0 - 1.0;
		sum += textureLod(mirrorMap, clamp(uv + corner * (margin - mirrorPart.zw), margin, last), log2(texels)).rgb;
	}
	return 0.25 * sum;
}
#endif

// reflectance is the share of even light that a surface reflects. The split sum's scale and bias are Karis's fit
// (2014), and what bounces more than once among the facets is added as by Fdez-Aguera (2019).
vec3 reflectance(vec3 f0, float roughness, float facing) {
	vec4 r = roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
	vec2 split = vec2(-1.04, 1.04) * (min(r.x * r.x, exp2(-9.28 * facing)) * r.x + r.y) + r.zw;
	float lost = 1.0 - split.x - split.y;
	return clamp((f0 * split.x + split.y) / (1.0 - lost * (f0 + (1.0 - f0) / 21.0)), 0.0, 1.0);
}

// ambientLight is what a surface sends to the eye of its surroundings.
vec3 ambientLight(Surface s) {
	vec3 irradiance = skyIrradiance(s.normal), radiance = vec3(0);
#ifdef GLOSSY
	float facing = dot(s.normal, s.toEye), alpha = s.roughness * s.roughness;
	vec3 ray = normalize(mix(2.0 * facing * s.normal - s.toEye, s.normal, alpha * alpha));
	radiance = skyRadiance(ray, s.roughness);
	addProbes(s.position, s.normal, ray, s.roughness, irradiance, radiance);
#ifdef MIRROR
	radiance = mix(mirrored(s.position + 0.3 * (s.normal - s.flatNormal), s.roughness), radiance, smoothstep(0.4, 0.8, s.roughness));
#endif
	// What is not reflected may scatter. Dividing by 1 - f0 undoes the share of metal, which both diffuse and f0 hold.
	vec3 share = reflectance(s.f0, s.roughness, clamp(facing, 0.0, 1.0));
	vec3 scattered = (1.0 - share) * min((1.0 - dielectricF0) * s.diffuse / max(1.0 - s.f0, 1e-4), 1.0);
	return s.occlusion * (share * radiance + scattered * irradiance);
#else
	addProbes(s.position, s.normal, s.normal, 1.0, irradiance, radiance);
	return s.occlusion * s.diffuse * irradiance;
#endif
}

// fogShare is how much of the light from a place the fog replaces.
float fogShare(vec3 position) {
#ifdef FOG
	// The density falls exponentially with height, so its mean along the way has a closed form.
	float way = distance(position, eye.xyz), behind = max(-dot(fogPlane, vec4(eye.xyz, 1)), 0.0);
	float inFog = max(way - max(fogShape.z, way * behind / max(dot(fogPlane.xyz, position - eye.xyz), 1e-6)), 0.0);
	float rise = fogShape.y * (position.y - eye.y), begin = rise * (1.0 - inFog / max(way, 1e-6));
	float span = rise - begin;
	vec2 ends = exp(min(fogShape.x - vec2(begin, rise), 20.0));
	return 1.0 - exp(-inFog * (abs(span) > 0.01 ? (ends.x - ends.y) / span : 0.5 * (ends.x + ends.y)));
#else
	return 0.0;
#endif
}

// fogged is what reaches the eye of a colour at a place.
vec3 fogged(vec3 color, vec3 position) {
#ifdef FOG
	return mix(color, fogColor(normalize(position - eye.xyz)), fogShare(position));
#else
	return color;
#endif
}
