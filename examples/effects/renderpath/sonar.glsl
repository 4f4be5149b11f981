uniform float radius;
uniform vec3 ringColor;

// A ring spreads over the scene from the world's origin.
vec4 effect(vec2 uv) {
	float behind = radius - length(scenePosition(uv).xz);
	float glow = smoothstep(0, 0.08, behind) * exp(-3 * max(behind, 0) - 0.15 * radius);
	return vec4(ringColor * glow, 0);
}
