// Grass, rock where it is steep, sand by the lake, and a rutted dirt road.
uniform sampler2D road; // the distance from the road's middle, up to 16 m
uniform sampler2D grain;
uniform float side = 1;
uniform float shore = 0;

void fragment() {
	vec2 p = WORLD_POSITION.xz;
	float fine = texture(grain, p / 4.5).r, broad = texture(grain, p / 110).r;
	float away = 16 * texture(road, p / side + 0.5).r;

	vec3 ground = mix(vec3(0.07, 0.17, 0.035), vec3(0.24, 0.3, 0.06), smoothstep(0.25, 0.75, broad));
	ground = mix(vec3(0.2, 0.18, 0.16), ground, smoothstep(0.72, 0.82, NORMAL.y + 0.2 * (broad - 0.5)));
	ground = mix(vec3(0.45, 0.38, 0.24), ground, smoothstep(0.3, 1, WORLD_POSITION.y - shore + broad - 0.5));

	float ruts = smoothstep(0.7, 0.1, abs(abs(away - 2) - 0.9));
	vec3 dirt = mix(vec3(0.42, 0.27, 0.14), vec3(0.3, 0.18, 0.09), 0.6 * ruts + 0.8 * (broad - 0.3));
	ALBEDO = mix(dirt, ground, smoothstep(4.9, 5.5, away + 2.5 * (fine - 0.5))) * (0.6 + 0.8 * fine);
}
