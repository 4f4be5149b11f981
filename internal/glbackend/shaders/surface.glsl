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

// reflected is the share of a light from l that leaves towards the eye, cosine included. A light's unit is what
// a white matte surface that faces it shows.
vec3 reflected(Surface s, vec3 l) {
	vec3 share = s.diffuse;
#ifdef SPECULAR
	// GGX with the visibility term fixed at 1/4. The distribution's 1/pi cancels against the light's unit.
	float alpha2 = s.roughness * s.roughness * s.roughness * s.roughness;
	float nh = max(dot(s.normal, normalize(l + s.toEye)), 0);
	float d = nh * nh * (alpha2 - 1) + 1;
	share += 0.25 * s.f0 * alpha2 / (d * d);
#endif
	return share * max(dot(s.normal, l), 0);
}
