uniform vec4 toClip;    // the factor and offset from pixels
uniform vec2 sheetSize; // in texels
uniform sampler2D colorMap;

// filtering returns the mipmap level to read a region at, and how many texels to stay inside its edges so
// that nothing beside it bleeds in. A level's texels straddle the edges unless those are multiples of their size.
vec2 filtering(vec4 region, float texelsPerPixel) {
	float level = max(log2(max(texelsPerPixel, 1.0)) - 0.5, 0.0);
	if (region.zw == sheetSize) {
		return vec2(level, 0.5);
	}
	ivec4 r = ivec4(region);
	float aligned = float(findLSB(r.x | r.y | r.z | r.w | int(sheetSize.x) | int(sheetSize.y)));
	level = min(level, max(aligned, floor(log2(max(min(region.z, region.w) / 3.0, 1.0)))));
	return vec2(level, exp2(ceil(level)) * (level <= aligned ? 0.5 : 1.5));
}

// limits returns the corners between which a region is read.
vec4 limits(vec4 region, float inset) {
	vec2 inside = min(vec2(inset), 0.5 * region.zw);
	return vec4(region.xy + inside, region.xy + region.zw - inside);
}

// sampled reads the sheet at a place in texels. The nudge decides alike for all pixels that lie on a texel's edge.
vec4 sampled(vec2 at, vec4 within, float level, bool nearest) {
	at = nearest && level == 0.0 ? floor(at + 0.002) + 0.5 : at;
	return textureLod(colorMap, clamp(at, within.xy, within.zw) / sheetSize, level);
}
