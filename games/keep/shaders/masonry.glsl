// Lays stones by the place in the world, so that a piece of any size and turn
// needs no texture coordinates: paving on floors, bricks on walls, and smaller
// ones as a roof's slates. A face of full red is a lit window.
uniform sampler2D bricks; // red is the shade, green and blue the slope
uniform sampler2D paving;

void fragment() {
	vec3 p = WORLD_POSITION;
	bool level = abs(NORMAL.y) > 0.93;
	vec3 across = level ? vec3(1, 0, 0) : normalize(vec3(NORMAL.z, 0, -NORMAL.x));
	vec3 along = cross(NORMAL, across);
	vec2 uv = vec2(dot(p, across), dot(p, along));
	vec3 stone = level ? texture(paving, uv / 5).rgb : texture(bricks, uv / (NORMAL.y > 0.3 ? 3 : 4)).rgb;

	float stain = sin(0.5 * p.x + 2 * sin(0.4 * p.z + 0.3 * p.y)) * sin(0.45 * p.z + 0.6 * p.y + 1.7 * sin(0.3 * p.x));
	float damp = smoothstep(0.2, -2, p.y + 0.4 * stain);
	bool lit = COLOR.r > 0.98;
	EMISSION = lit ? vec3(1.5, 0.78, 0.13) : vec3(0);
	ALBEDO *= lit ? vec3(0) : stone.r * stone.r * (1.25 + 0.2 * stain) * mix(vec3(1), vec3(0.3, 0.42, 0.25), damp);
	NORMAL = normalize(NORMAL + 1.6 * ((stone.g - 0.5) * across + (stone.b - 0.5) * along));
	ROUGHNESS = level ? 0.62 : 0.9;
}
