// Surface is a point that is to be shaded. Its vectors are in world space.
struct Surface {
	vec3 position;
	vec3 normal;    // unit, with the normal map
	vec3 flatNormal; // unit, without it
	vec3 toEye;     // unit
	vec3 diffuse;   // the colour that scatters, with metal and transmission taken out
	vec3 f0;        // the share that is reflected head on
	float roughness;
	float occlusion; // 1 where all ambient light arrives
};

// What the surface would reflect head on if none of it were metal. It follows from the index of refraction.
float dielectricF0 = 0.04;

// grazing is the weight in Schlick's approximation of the Fresnel term.
float grazing(float cosine) {
	float x = clamp(1 - cosine, 0, 1), x2 = x * x;
	return x2 * x2 * x;
}

// reflected is the share of a light from l that leaves towards the eye, cosine included. A light's unit is what
// a white matte surface that faces it shows, so this is pi times the BRDF of the glTF specification's appendix B.
vec3 reflected(Surface s, vec3 l) {
	float nl = max(dot(s.normal, l), 0);
#ifdef GLOSSY
	// A light has no size, so a perfect mirror would never show it. The floor gives it about the sun's.
	float alpha = max(s.roughness * s.roughness, 0.0064), alpha2 = alpha * alpha;
	vec3 h = l + s.toEye;
	h *= inversesqrt(max(dot(h, h), 1e-12));
	float nv = abs(dot(s.normal, s.toEye)), nh = clamp(dot(s.normal, h), 0, 1);
	float d = (1 - nh) * (1 + nh) + nh * nh * alpha2;
	float masking = (nl + sqrt(mix(nl * nl, 1, alpha2))) * (nv + sqrt(mix(nv * nv, 1, alpha2)));
	float g = grazing(dot(s.toEye, h));
	return nl * (s.diffuse * ((1 - dielectricF0) * (1 - g)) + mix(s.f0, vec3(1), g) * (alpha2 / (d * d * masking)));
#else
	return nl * s.diffuse;
#endif
}
