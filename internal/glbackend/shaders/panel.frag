const uint untextured = 1u, coverageOnly = 2u, linearLight = 8u;

in vec2 vAt;
in vec4 vColor;
flat in vec4 vLimits;
flat in float vLevel;
flat in uvec2 vKind;

uniform sampler2D sheets[8];

out vec4 pixel;

// An array of samplers takes only an index that is the same throughout a draw call.
vec4 sampled(uint slot, vec2 at) {
	if (slot < 2u) {
		if (slot == 0u) return textureLod(sheets[0], at, vLevel);
		return textureLod(sheets[1], at, vLevel);
	}
	if (slot == 2u) return textureLod(sheets[2], at, vLevel);
	if (slot == 3u) return textureLod(sheets[3], at, vLevel);
	if (slot == 4u) return textureLod(sheets[4], at, vLevel);
	if (slot == 5u) return textureLod(sheets[5], at, vLevel);
	if (slot == 6u) return textureLod(sheets[6], at, vLevel);
	return textureLod(sheets[7], at, vLevel);
}

void main() {
	vec4 paint = vec4(1);
	if ((vKind.x & untextured) == 0u) {
		paint = sampled(vKind.y, clamp(vAt, vLimits.xy, vLimits.zw));
	}
	if ((vKind.x & coverageOnly) != 0u) {
		paint = paint.rrrr;
	}
	if ((vKind.x & linearLight) != 0u) {
		vec3 c = max(paint.rgb, 0.0);
		paint = vec4(mix(12.92 * c, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c)), 1);
	}
	pixel = vColor * paint;
}
