struct Light {
	vec4 vector; // directional: the way to the light, and 0; a lamp: its position, and 1 / range^2
	vec4 color;  // w and cone.xyz give a spot's share: dot(cone.xyz, the way to the light) + color.w
	vec4 cone;   // w is 0, or 1 + the first face of its shadow; negative if there are six
};

// Face is a depth map of a lamp. At d along forward it holds right.w + up.w / d.
struct Face {
	vec4 right, up;
	vec4 forward; // w is how dark the shadow is
	vec4 tile;    // in texels: its middle, the size of a slope of 1, and how far from the middle a filter may be
};

// The layout is that of lightsBlock in lights.go. A vec4 named cascade holds one number for each.
layout(std140) uniform Lights {
	Light keyLight;
	Light lights[8];
	int lightCount;

	vec4 clusterEye; // w is 1 in an orthographic view
	vec4 clusterRight, clusterUp, clusterForward, clusterScale, clusterOffset;

	vec4 shadowFilter; // its radius in texels, and the bias
	vec4 atlasTexel;   // of cascadeMap and of shadowMap
	vec4 keyRight, keyUp;
	vec4 cascadeX, cascadeY, cascadeZ; // the centres, along keyRight, keyUp and the way to the light
	vec4 cascadeWhole, cascadeFade;    // a cascade's weight is whole - fade * distance^2
	vec4 cascadeScale;                 // texels to the metre
	vec4 cascadeTileX, cascadeTileY;
	vec4 cascadeDepthFactor; // depth to the texel
	Face shadowFaces[96];
};

#include "shadows.glsl"

#if defined(MORE_LIGHTS) || defined(CLUSTERED)
// lampLight is what a surface sends to the eye of a lamp that is at toLamp from it, and within range.
vec3 lampLight(Surface s, vec3 toLamp, float d2, float near, vec4 color, vec4 cone) {
	// The inverse square, eased to nothing at the light's range.
	float byDistance = inversesqrt(d2);
	vec3 l = toLamp * byDistance;
	float strength = (1 - near * near) * clamp(dot(cone.xyz, l) + color.w, 0, 1) * byDistance;
	strength *= strength;
#ifdef LAMP_SHADOWS
	if (cone.w != 0 && strength > 0 && dot(s.normal, l) > 0) {
		strength *= lampShadow(-toLamp, s.flatNormal, cone.w);
	}
#endif
	return strength * color.rgb * reflected(s, l);
}
#endif

#ifdef CLUSTERED
uniform samplerBuffer lightData;
uniform usamplerBuffer clusterData;

// clusterOf is the cell that a point is in, as package cluster counts them.
int clusterOf(vec3 position) {
	const ivec3 cells = ivec3(32, 16, 32);
	vec3 p = position - clusterEye.xyz;
	p = vec3(dot(p, clusterRight.xyz), dot(p, clusterUp.xyz), dot(p, clusterForward.xyz));
	float depth = max(p.z, 1e-20);
	p = clusterEye.w > 0 ? p : vec3(p.xy / depth, log2(depth));
	ivec3 cell = ivec3(clamp(p * clusterScale.xyz + clusterOffset.xyz, vec3(0), vec3(cells - 1)));
	return cell.x + cells.x * (cell.y + cells.y * cell.z);
}
#endif

// directLight is what a surface sends to the eye of all the lights.
vec3 directLight(Surface s) {
#ifdef SHOW_CASCADES
	return cascadeTint(s.position) * (0.4 + 0.6 * keyShadow(s.position, s.flatNormal) * max(dot(s.normal, keyLight.vector.xyz), 0));
#else
	vec3 sum = keyLight.color.rgb * reflected(s, keyLight.vector.xyz);
#ifdef SUN_SHADOW
	if (dot(s.normal, keyLight.vector.xyz) > 0) {
		sum *= keyShadow(s.position, s.flatNormal);
	}
#endif
#ifdef MORE_LIGHTS
	for (int i = 0; i < lightCount; i++) {
		// A directional light is a lamp 1 m away.
		vec4 v = lights[i].vector;
		vec3 toLamp = v.w > 0 ? v.xyz - s.position : v.xyz;
		float d2 = max(dot(toLamp, toLamp), 1e-4), near = d2 * v.w;
		if (near < 1) {
			sum += lampLight(s, toLamp, d2, near, lights[i].color, lights[i].cone);
		}
	}
#endif
#ifdef CLUSTERED
	int cell = clusterOf(s.position);
	int end = int(texelFetch(clusterData, cell + 1).r);
	for (int i = int(texelFetch(clusterData, cell).r); i < end; i++) {
		int texel = 3 * int(texelFetch(clusterData, i).r);
		vec4 v = texelFetch(lightData, texel);
		vec3 toLamp = v.xyz - s.position;
		float d2 = max(dot(toLamp, toLamp), 1e-4), near = d2 * v.w;
		if (near < 1) {
			sum += lampLight(s, toLamp, d2, near, texelFetch(lightData, texel + 1), texelFetch(lightData, texel + 2));
		}
	}
#endif
	return sum;
#endif
}
