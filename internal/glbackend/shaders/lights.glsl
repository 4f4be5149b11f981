struct Light {
	vec4 vector; // directional: the way to the light, and 0; point: its position, and 1 / range^2
	vec4 color;
};

layout(std140) uniform Lights {
	Light sun;
	Light lights[8];
	int lightCount;
};

// directLight is what a surface sends to the eye of all the lights.
vec3 directLight(Surface s) {
	vec3 sum = sun.color.rgb * reflected(s, sun.vector.xyz);
#ifdef MORE_LIGHTS
	for (int i = 0; i < lightCount; i++) {
		vec4 v = lights[i].vector;
		vec3 l = v.xyz;
		float strength = 1;
		if (v.w > 0) {
			// The inverse square, eased to nothing at the light's range.
			l -= s.position;
			float d2 = max(dot(l, l), 1e-4), near = d2 * v.w, fade = max(1 - near * near, 0);
			strength = fade * fade / d2;
			l *= inversesqrt(d2);
		}
		sum += strength * lights[i].color.rgb * reflected(s, l);
	}
#endif
	return sum;
}
