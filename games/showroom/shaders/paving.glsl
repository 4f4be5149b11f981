// Stone slabs in a running bond, each with a shade and a polish of its own.
uniform float slab = 1;

float scatter(vec2 cell) {
	return fract(sin(dot(cell, vec2(37.1, 91.7))) * 4371.3);
}

void fragment() {
	vec2 p = WORLD_POSITION.xz / slab;
	vec2 blur = fwidth(p) + 1e-4;
	p.x += 0.5 * floor(p.y);
	vec2 inside = clamp((0.488 - abs(fract(p) - 0.5)) / blur + 0.5, 0, 1);
	float stone = inside.x * inside.y, own = scatter(floor(p));
	ALBEDO *= mix(0.45, 0.82 + 0.18 * own, stone);
	ROUGHNESS = mix(1, 0.4 + 0.3 * own, stone);
}
