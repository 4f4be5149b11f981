in vec3 vRay;

uniform samplerCube environmentMap;
uniform vec4 taps[64]; // a direction about +Z, and the level to read there
uniform int tapCount;

out vec4 pixel;

void main() {
	vec3 n = normalize(vRay);
	vec3 t = normalize(cross(abs(n.y) < 0.999 ? vec3(0, 1, 0) : vec3(1, 0, 0), n));
	mat3 frame = mat3(t, cross(n, t), n);
	vec4 sum = vec4(0);
	for (int i = 0; i < tapCount; i++) {
		sum += taps[i].z * vec4(textureLod(environmentMap, frame * taps[i].xyz, taps[i].w).rgb, 1);
	}
	// One pixel that is too bright, or no number, must not spread to every surface.
	pixel = vec4(any(isnan(sum)) ? vec3(0) : min(sum.rgb / sum.a, 60000.0), 1);
}
