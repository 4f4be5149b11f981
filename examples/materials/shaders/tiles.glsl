// Polished and matte tiles, laid out in the world.
uniform vec3 light : source_color = vec3(0.8), dark : source_color = vec3(0.2);
uniform float size = 0.5;

void fragment() {
	vec2 p = WORLD_POSITION.xz / size, width = fwidth(p) + 1e-4;
	// A square wave, averaged over the pixel.
	vec2 wave = 2 * (abs(fract((p - width / 2) / 2) - 0.5) - abs(fract((p + width / 2) / 2) - 0.5)) / width;
	float odd = 0.5 - 0.5 * wave.x * wave.y;
	ALBEDO = mix(light, dark, odd);
	ROUGHNESS = mix(0.8, 0.3, odd);
}
