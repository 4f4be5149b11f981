uniform vec4 toClip;
uniform usamplerBuffer panels;
uniform vec2 sheetSizes[8]; // in texels

out vec2 vAt;
out vec4 vColor;
flat out vec4 vLimits;
flat out float vLevel;
flat out uvec2 vKind; // the flags and the slot

const uint wholeTexture = 4u;

void main() {
	int first = (gl_VertexID >> 2) * 4;
	// The two triangles meet from the top left to the bottom right, which shows where all four colours differ.
	int index = (gl_VertexID & 3) ^ 1;
	bvec2 far = bvec2(index & 1, index & 2);
	vec4 box = uintBitsToFloat(texelFetch(panels, first));
	vec4 from = uintBitsToFloat(texelFetch(panels, first + 1));
	uvec4 colors = texelFetch(panels, first + 2);
	uvec4 rest = texelFetch(panels, first + 3);

	vec4 size = sheetSizes[rest.w].xyxy;
	vec4 region = vec4(rest.x & 0xffffu, rest.x >> 16, rest.y & 0xffffu, rest.y >> 16);
	if ((rest.z & wholeTexture) != 0u) {
		from *= size;
		region = vec4(0, 0, size.xy);
	}
	// Filtering alone halves a picture well. Squeezing one axis, as a frame's edge does, must not blur the other.
	vec2 density = (from.zw - from.xy) / max(box.zw - box.xy, 1e-6);
	vLevel = max(log2(max(min(density.x, density.y), 1.0)) - 1.0, 0.0);
	vec2 inset = min(vec2(0.5 * exp2(ceil(vLevel))), 0.5 * (region.zw - region.xy));

	gl_Position = vec4(mix(box.xy, box.zw, far) * toClip.xy + toClip.zw, 0, 1);
	vAt = mix(from.xy, from.zw, far) / size.xy;
	vLimits = (region + vec4(inset, -inset)) / size;
	vColor = unpackUnorm4x8(colors[index]);
	vKind = rest.zw;
}
