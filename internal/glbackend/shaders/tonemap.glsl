const float kneeStart = 0.76, kneeRoom = 1 - kneeStart;

float peakOf(vec3 c) {
	return max(c.r, max(c.g, c.b));
}

// squeezed is the shoulder of PBR Neutral. It leaves light alone up to the knee, keeps any other below 1, and
// whitens what it compresses.
vec3 squeezed(vec3 c) {
	float peak = max(peakOf(c), kneeStart), shown = 1 - kneeRoom * kneeRoom / (peak - kneeStart + kneeRoom);
	return mix(vec3(shown), c * (shown / peak), 1 / (0.15 * (peak - shown) + 1));
}

vec3 unsqueezed(vec3 c) {
	float shown = max(peakOf(c), kneeStart), peak = kneeStart - kneeRoom + kneeRoom * kneeRoom / max(1 - shown, 1e-5);
	return max(shown + (c - shown) * (0.15 * (peak - shown) + 1), 0) * (peak / shown);
}

// toneMapped takes light that is not negative to a linear colour that a display can show.
vec3 toneMapped(vec3 c) {
#if defined(TONE_NEUTRAL)
	// Khronos PBR Neutral takes out the 4% that a dielectric reflects.
	float least = min(min(c.r, 0.08), min(c.g, c.b));
	return squeezed(c - (least - 6.25 * least * least));
#elif defined(TONE_ACES)
	// Stephen Hill's fit of the reference rendering and sRGB output transforms, brightened by 1/0.6 as
	// the Khronos viewer has it.
	c = c / 0.6 * mat3(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
	c = (c * (c + 0.0245786) - 0.000090537) / (c * (0.983729 * c + 0.4329510) + 0.238081);
	return clamp(c * mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602), 0, 1);
#elif defined(TONE_AGX)
	// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its curve over 16.5 stops.
	c = mat3(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143) * c;
	c = clamp((log2(max(c, 1e-10)) + 12.47393) / 16.5, 0, 1);
	c = (((((15.5 * c - 40.14) * c + 31.96) * c - 6.868) * c + 0.4298) * c + 0.1191) * c - 0.00232;
	c = mat3(1.196879, -0.052897, -0.052972, -0.098021, 1.151903, -0.098043, -0.099030, -0.098961, 1.151074) * c;
	return pow(clamp(c, 1e-6, 1), vec3(2.2));
#else
	return min(c, 1);
#endif
}
