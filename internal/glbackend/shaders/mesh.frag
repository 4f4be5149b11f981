#include "frame.glsl"
#include "material.glsl"
#include "surface.glsl"
#include "lights.glsl"
#include "environment.glsl"
#include "output.glsl"
#if defined(TRANSMISSIVE) || defined(USER)
#include "glass.glsl"
#endif

uniform sampler2D colorMap, emissiveMap, normalMap, metalRoughMap, occlusionMap, transmissionMap, thicknessMap;

out vec4 pixel;

// What a user's fragment function sees. Places and directions are in the world.
vec3 WORLD_POSITION, VIEW, ALBEDO, EMISSION, NORMAL, NORMAL_MAP;
vec2 UV, UV2, SCREEN_UV;
vec4 COLOR;
float ALPHA, METALLIC, ROUGHNESS, SPECULAR, AO, TRANSMISSION, DEPTH;
#define FRONT_FACING gl_FrontFacing

#include "user"

#ifdef MAPPED
// Two rows for each map, in the order of the units. The first's w is 1 for the second set of coordinates.
uniform vec4 mappings[14];

vec2 mapUV(int map) {
	vec3 p = vec3(mappings[2 * map].w > 0 ? vUV2 : vUV, 1);
	return vec2(dot(mappings[2 * map].xyz, p), dot(mappings[2 * map + 1].xyz, p));
}
#else
vec2 mapUV(int map) { return vUV; }
#endif

vec3 unitOr(vec3 v, vec3 otherwise) {
	float square = dot(v, v);
	return square > 1e-36 ? v * inversesqrt(square) : otherwise;
}

// facingNormal is the normal of the side that is seen.
vec3 facingNormal() {
#ifndef NORMALS
	vec3 n = unitOr(cross(dFdx(vToEye), dFdy(vToEye)), VIEW);
	return dot(n, VIEW) < 0 ? -n : n;
#elif defined(TWO_SIDED)
	return normalize(gl_FrontFacing ? vNormal : -vNormal);
#else
	return normalize(vNormal);
#endif
}

// tangentFrame has the directions of a normal map's red, green and blue. Red runs with u, and green against v.
mat3 tangentFrame(vec3 n) {
	float side = gl_FrontFacing ? 1 : -1;
	vec3 front = side * n;
#ifdef TANGENTS
	vec3 t = unitOr(vTangent.xyz - front * dot(front, vTangent.xyz), vec3(0));
	vec3 b = cross(front, t) * (vTangent.w < 0 ? -1 : 1);
#else
	// The steps to the next pixels are known both in space and in the map; solve for the map's axes.
	vec3 px = -dFdx(vToEye), py = -dFdy(vToEye);
	vec2 mx = dFdx(mapUV(2)), my = dFdy(mapUV(2));
	float turn = sign(mx.x * my.y - my.x * mx.y);
	vec3 alongU = turn * (px * my.y - py * mx.y), alongV = turn * (py * mx.x - px * my.x);
	vec3 t = unitOr(alongU - front * dot(front, alongU), vec3(0));
	vec3 b = cross(front, t);
	b = dot(b, alongV) > 0 ? -b : b;
#endif
	return side * mat3(t, b, front);
}

// readMaterial fills in all that the material's own values and maps decide.
void readMaterial() {
	vec4 color = vColor;
#ifdef COLOR_MAP
	color *= texture(colorMap, mapUV(0));
#endif
	ALBEDO = color.rgb;
	ALPHA = color.a;
	EMISSION = BASE_EMISSION;
#ifdef EMISSIVE_MAP
	EMISSION *= texture(emissiveMap, mapUV(1)).rgb;
#endif
	NORMAL_MAP = vec3(0.5, 0.5, 1);
#ifdef BUMP_MAP
	NORMAL_MAP = texture(normalMap, mapUV(2)).xyz;
#endif
	METALLIC = BASE_METALLIC;
	ROUGHNESS = BASE_ROUGHNESS;
#ifdef METAL_ROUGH_MAP
	vec4 both = texture(metalRoughMap, mapUV(3));
	METALLIC *= both.b;
	ROUGHNESS *= both.g;
#endif
	AO = 1;
#ifdef OCCLUSION_MAP
	AO = mix(1, texture(occlusionMap, mapUV(4)).r, OCCLUSION_STRENGTH);
#endif
	TRANSMISSION = BASE_TRANSMISSION;
#ifdef GLASS_MAPS
	TRANSMISSION *= texture(transmissionMap, mapUV(5)).r;
#endif
}

// wobbleOf says how much the normal turns within the pixel. Added to the square of GGX's alpha, it keeps a highlight
// that is smaller than a pixel from sparkling (Tokuyoshi and Kaplanyan's geometric specular antialiasing).
float wobbleOf(vec3 n) {
	vec3 dx = dFdx(n), dy = dFdy(n);
	return min(0.2 * (dot(dx, dx) + dot(dy, dy)), 0.1);
}

vec3 shade(vec3 flatNormal, float wobble) {
	Surface s = Surface(WORLD_POSITION, NORMAL, flatNormal, VIEW, ALBEDO, vec3(0.04), 1, AO);
#ifndef GLOSSY
	// PBR Neutral takes out a reflection that a matte surface lacks. It scatters just what that toe will take.
	float least = clamp(min(ALBEDO.r, min(ALBEDO.g, ALBEDO.b)), 0, 0.04);
	s.diffuse = min(ALBEDO + MATTE_LIFT * (0.4 * sqrt(least) - least), max(ALBEDO, 1));
	return ambientLight(s) + directLight(s);
#else
#ifdef USER_FRAGMENT
	dielectricF0 = min(0.16 * SPECULAR * SPECULAR, 1);
#else
	dielectricF0 = BASE_F0;
#endif
	s.diffuse *= 1 - METALLIC;
	s.f0 = mix(vec3(dielectricF0), ALBEDO, METALLIC);
	s.roughness = ROUGHNESS;
	vec3 light = vec3(0);
#ifdef TRANSMISSIVE
	float thickness = vThickness;
#ifdef GLASS_MAPS
	thickness *= texture(thicknessMap, mapUV(6)).g;
#endif
	// A rough surface shows the eye few facets edge on.
	float entering = (1 - dielectricF0) * (1 - (1 - ROUGHNESS) * grazing(abs(dot(NORMAL, VIEW))));
	light = s.diffuse * TRANSMISSION * entering * transmitted(s, thickness, BASE_IOR, ABSORPTION);
	s.diffuse *= 1 - TRANSMISSION;
#endif
	float alpha = ROUGHNESS * ROUGHNESS;
	s.roughness = sqrt(sqrt(min(alpha * alpha + wobble, 1)));
	return min(light + ambientLight(s) + directLight(s), 6e4); // what a half float holds
#endif
}

void main() {
	WORLD_POSITION = eye.xyz - vToEye;
	VIEW = back.w > 0 ? back.xyz : normalize(vToEye);
	readMaterial();
#if defined(LIT) || defined(USER) || defined(SHOW_NORMALS)
	vec3 flatNormal = facingNormal();
	NORMAL = flatNormal;
#ifdef NORMALS
	float wobble = wobbleOf(flatNormal); // before a user's function may discard
#else
	float wobble = 0;
#endif
#endif
#if defined(BUMP_MAP) || defined(USER_NORMAL_MAP)
	mat3 frame = tangentFrame(flatNormal);
#endif
#ifdef USER_FRAGMENT
	UV = vUV;
	UV2 = vUV2;
	COLOR = vColor;
	SCREEN_UV = sceneUV(WORLD_POSITION);
	DEPTH = dot(vToEye, back.xyz);
	SPECULAR = sqrt(BASE_F0 / 0.16);
	user_fragment();
	NORMAL = unitOr(NORMAL, flatNormal);
	ALBEDO = max(ALBEDO, 0);
	EMISSION = clamp(EMISSION, 0, 6e4);
	ALPHA = clamp(ALPHA, 0, 1);
	METALLIC = clamp(METALLIC, 0, 1);
	ROUGHNESS = clamp(ROUGHNESS, 0, 1);
	TRANSMISSION = clamp(TRANSMISSION, 0, 1);
#endif
#if defined(BUMP_MAP) || defined(USER_NORMAL_MAP)
	frame[2] = NORMAL;
	NORMAL = unitOr(frame * ((2 * NORMAL_MAP - 1) * vec3(NORMAL_SCALE, NORMAL_SCALE, 1)), NORMAL);
#endif

#ifdef SHOW_NORMALS
	vec3 shown = NORMAL * 0.5 + 0.5; // is to be the pixel's bytes
	pixel = written(vec4(mix(pow((shown + 0.055) / 1.055, vec3(2.4)), shown / 12.92, lessThan(shown, vec3(0.04045))), 1), true);
#elif !defined(DEPTH_ONLY)
	vec3 color = ALBEDO;
	bool exact = true;
#ifdef LIT
	color = shade(flatNormal, wobble);
	exact = false;
#endif
#ifdef EMISSIVE
	color += EMISSION;
	exact = false;
#endif
	color = fogged(color, WORLD_POSITION);
#ifdef OVER_SCENE
	// Glass is drawn without blending.
	color = mix(textureLod(sceneColor, sceneUV(WORLD_POSITION), 0).rgb, color, ALPHA);
#endif
	pixel = written(vec4(color, ALPHA), exact);
#endif

#ifdef MASK
	// Last, since derivatives are undefined beside a pixel that was discarded.
	if (ALPHA < ALPHA_CUTOFF) {
		discard;
	}
#endif
}
