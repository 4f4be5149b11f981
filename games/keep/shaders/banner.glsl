// Cloth with a swallow's tail and a golden flame, which stirs in the wind.
void vertex() {
	VERTEX.z += 0.3 * (0.5 - VERTEX.y) * (1 + sin(1.6 * TIME + 2.5 * VERTEX.x + MODEL_MATRIX[3].x));
}

void fragment() {
	float side = abs(UV.x - 0.5);
	float hem = min(0.5 - side, 2 * (0.84 + 0.32 * side - UV.y));
	if (hem < 0) {
		discard;
	}
	float rise = (0.56 - UV.y) / 0.38;
	float flame = 0.62 * sqrt(max(rise, 0)) * (1 - rise) - abs(UV.x - 0.5 - 0.07 * rise * sin(7 * rise));
	if (abs(hem - 0.08) < 0.025 || flame > 0) {
		ALBEDO = vec3(0.9, 0.52, 0.1);
	}
	ALBEDO *= 0.85 + 0.15 * sin(19 * UV.x + 3 * UV.y);
}
