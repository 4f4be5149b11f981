#include "frame.glsl"
#include "surface.glsl"
#include "lights.glsl"
#include "environment.glsl"
#include "output.glsl"

#ifdef VERTEX_COLOR
in vec4 vColor;
#else
flat in vec4 vColor;
#endif
#ifdef NORMALS
in vec3 vNormal;
#endif
in vec3 vToEye;
in vec2 vUV;

uniform sampler2D colorMap, emissiveMap;
uniform vec3 emissive;
uniform float cutoff, roughness;

out vec4 pixel;

vec3 shade(vec3 albedo) {
#ifdef NORMALS
	vec3 n = normalize(vNormal);
#ifdef TWO_SIDED
	n = gl_FrontFacing ? n : -n;
#endif
#else
	vec3 n = normalize(cross(dFdx(vToEye), dFdy(vToEye)));
#endif
	Surface s = Surface(eye.xyz - vToEye, n, n, normalize(vToEye), albedo, vec3(0.04), roughness, 1);
	return ambientLight(s) + directLight(s);
}

void main() {
	vec4 color = vColor;
#ifdef COLOR_MAP
	color *= texture(colorMap, vUV);
#endif
#ifdef MASK
	if (color.a < cutoff) {
		discard;
	}
#endif
#ifndef DEPTH_ONLY
	bool exact = true;
#ifdef LIT
	color.rgb = shade(color.rgb);
	exact = false;
#endif
#if defined(EMISSIVE_MAP)
	color.rgb += emissive * texture(emissiveMap, vUV).rgb;
#elif defined(EMISSIVE)
	color.rgb += emissive;
#endif
	pixel = written(vec4(fogged(color.rgb, eye.xyz - vToEye), color.a), exact);
#endif
}
