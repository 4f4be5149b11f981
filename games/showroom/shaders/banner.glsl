// Cloth that waves more towards its foot, which is cut to a point.
uniform vec3 trim : source_color = vec3(0.95, 0.75, 0.3);

void vertex() {
	VERTEX.z += 0.25 * (0.5 - VERTEX.y) * sin(1.7 * TIME + 3 * VERTEX.x);
}

void fragment() {
	float side = abs(UV.x - 0.5), hem = min(0.5 - side, 2.2 * (1 - UV.y - 0.4 * side));
	float diamond = side + 2.4 * abs(UV.y - 0.4);
	if (hem < 0) {
		discard;
	}
	ALBEDO = hem < 0.06 || abs(diamond - 0.24) < 0.04 ? trim : ALBEDO;
}
