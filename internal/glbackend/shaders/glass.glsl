// blurredScene reads the scene behind glass from a mipmap, through a cubic B-spline. Its sixteen weights are
// positive, so four linear samples make them; one alone would show the texels as diamonds.
vec3 blurredScene(vec2 at, float level) {
	vec2 size = max(floor(vec2(textureSize(sceneColor, 0)) * exp2(-level)), 1);
	vec2 cell = floor(at * size - 0.5), f = at * size - 0.5 - cell, g = 1 - f;
	vec2 w0 = g * g * g / 6, w3 = f * f * f / 6, w1 = 2.0 / 3 - f * f + 3 * w3, w2 = 1 - w0 - w1 - w3;
	vec2 low = (cell - 0.5 + w1 / (w0 + w1)) / size, high = (cell + 1.5 + w3 / (w2 + w3)) / size, share = w2 + w3;
	return mix(
		mix(textureLod(sceneColor, low, level).rgb, textureLod(sceneColor, vec2(high.x, low.y), level).rgb, share.x),
		mix(textureLod(sceneColor, vec2(low.x, high.y), level).rgb, textureLod(sceneColor, high, level).rgb, share.x), share.y);
}

// sceneColorAt is the scene at a place on the screen, blurred as by glass of a roughness.
vec3 sceneColorAt(vec2 at, float roughness) {
	// The blur's radius, as a share of the view's height, grows as the microfacets' slopes do.
	float level = log2(1 + 0.25 * roughness * roughness * float(textureSize(sceneColor, 0).y));
	if (level < 0.05) {
		return textureLod(sceneColor, at, 0).rgb;
	}
	float whole = floor(level);
	return mix(whole == 0 ? textureLod(sceneColor, at, 0).rgb : blurredScene(at, whole), blurredScene(at, whole + 1), level - whole);
}

// transmitted is the light that comes through a surface from behind it. The ray bends where it enters, by Snell's
// law, and what is seen where it leaves the thickness is what it shows.
vec3 transmitted(Surface s, float thickness, float ior, vec3 absorption) {
	vec2 at = sceneUV(s.position + refract(-s.toEye, s.normal, 1 / ior) * thickness);
	if (sceneDistance(at) < dot(eye.xyz - s.position, back.xyz)) {
		at = sceneUV(s.position); // something in front of the glass hides that place
	}
	vec3 light = sceneColorAt(at, s.roughness * clamp(2 * ior - 2, 0, 1));
	// The picture has the fog before the glass in it, which is yet to be added to the glass as a whole.
	return max(light - fogged(vec3(0), s.position), 0) * exp2(-absorption * thickness);
}
