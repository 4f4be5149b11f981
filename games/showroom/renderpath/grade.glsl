// Darkens the picture's edges a little.
vec4 effect(vec2 uv) {
	vec2 edge = uv * (1 - uv);
	return texture(source, uv) * mix(0.7, 1, sqrt(sqrt(16 * edge.x * edge.y)));
}
