float lumaOf(vec4 c) {
	return dot(c.rgb, vec3(0.299, 0.587, 0.114));
}

float lumaAt(ivec2 p) {
	return lumaOf(texelFetch(source, clamp(p, ivec2(0), ivec2(resolution) - 1), 0));
}

// isEdge reports whether the contrast around a pixel is enough for FXAA to smooth it.
bool isEdge(float range, float most) {
	return range >= max(0.04, 0.125 * most);
}
