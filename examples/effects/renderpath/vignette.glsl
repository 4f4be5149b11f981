uniform float vignette;

vec4 effect(vec2 uv) {
	float corner = smoothstep(0.3, 0.8, distance(uv, vec2(0.5)));
	return texture(source, uv) * (1 - vignette * corner);
}
