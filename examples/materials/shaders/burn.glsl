// Wobbles, and burns away as the material's amount goes from 0 to 1.
uniform vec3 glow : source_color = vec3(1, 0.45, 0.1);

varying vec3 place;

float blotches(vec3 p) {
	return 0.5 + dot(sin(p + 1.7 * sin(p.yzx)), vec3(1.0 / 6));
}

void vertex() {
	place = VERTEX;
	VERTEX += 0.03 * NORMAL * sin(12 * VERTEX.y + 4 * TIME);
}

void fragment() {
	float left = blotches(11 * place) - AMOUNT;
	EMISSION = 6 * glow * (1 - smoothstep(0, 0.06, left));
	if (left < 0) {
		discard;
	}
}
