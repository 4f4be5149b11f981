layout(std140) uniform Environment {
	vec4 ambientMean, ambientSlope; // ambient light is mean + slope * normal.y
};

// ambientLight is what a surface sends to the eye of its surroundings.
vec3 ambientLight(Surface s) {
	return s.occlusion * s.diffuse * (ambientMean.rgb + ambientSlope.rgb * s.normal.y);
}

// fogged is what reaches the eye of a colour at a place.
vec3 fogged(vec3 color, vec3 position) {
	return color;
}
