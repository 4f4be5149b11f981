// Lifts the shadows towards violet, and darkens the corners.
vec4 effect(vec2 uv) {
	vec4 c = texture(source, uv);
	vec2 off = uv - 0.5;
	c.rgb += vec3(0.025, 0.015, 0.05) * (1 - c.rgb) * (1 - c.rgb);
	return vec4(c.rgb * (1 - 0.5 * dot(off, off)), c.a);
}
