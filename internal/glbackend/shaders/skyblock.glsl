// What surrounds the view. The layout is that of environmentBlock in environment.go.
struct Probe {
	vec4 row0, row1, row2; // from the world to the box
	vec4 extent;           // half its size, and 1 / the distance over which it fades
	vec4 look;             // its layer in probeMap, its intensity, and 1 if it gives diffuse light
};

layout(std140) uniform Environment {
	vec4 skyBands[9];   // see drawlist.Irradiance
	vec4 skyLook;       // the cosine and sine of its rotation, its energy, and the last level of environmentMap
	vec4 skySun;        // the way to the sun
	vec4 fogShape;      // the log of its density at the eye, its falloff, where it starts, and the log for the sky
	vec4 fogPlane;      // a mirror, behind which there is none
	vec4 fogAway, fogToward;
	ivec4 probeCount;
	Probe probes[8];
};

// skyward turns a direction in the world into one in the sky's pictures.
vec3 skyward(vec3 d) {
	return vec3(skyLook.x * d.x - skyLook.y * d.z, d.y, skyLook.y * d.x + skyLook.x * d.z);
}

// sunward is 1 towards the sun, and falls to 0 away from it.
float sunward(float cosine) {
	float side = 0.5 + 0.5 * cosine;
	side *= side;
	return side * side;
}

vec3 fogColor(vec3 direction) {
	return mix(fogAway.rgb, fogToward.rgb, sunward(dot(direction, skySun.xyz)));
}
