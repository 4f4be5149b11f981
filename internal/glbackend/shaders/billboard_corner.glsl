// Four vertices share each billboard's two texels. Instances of so few vertices would leave most of a
// GPU's lanes idle.
uniform usamplerBuffer billboards;
uniform vec4 style; // columns, rows, facing and softness

flat out vec4 vColor;
out vec2 vCorner;
#ifdef FLIP_BOOK
flat out vec4 vCells; // the columns and rows of this frame and the next
flat out float vNext; // the next one's share
#endif

// unpair is the reverse of drawlist.Pair.
vec2 unpair(uint pair) {
	return uintBitsToFloat(uvec2(pair & 0xffff0000u, pair << 16));
}

vec4 billboardPlace() {
	return uintBitsToFloat(texelFetch(billboards, 2 * (gl_VertexID >> 2)));
}

// corner sets the outputs above, and returns the way from a billboard's place to this vertex.
// The axes are those of one that faces the camera.
vec3 corner(float size, vec3 across, vec3 above, vec3 toEye) {
	uvec4 rest = texelFetch(billboards, 2 * (gl_VertexID >> 2) + 1);
	vCorner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1) * 2 - 1;
	vec2 at = 0.5 * size * vCorner;
#ifdef PACKED
	vColor = vec4(unpair(rest.x), unpair(rest.y));
#ifdef FLIP_BOOK
	uint columns = uint(style.x), frame = (rest.w & 0xffffu) >> 6, next = (frame + 1u) % (columns * uint(style.y));
	vCells = vec4(frame % columns, frame / columns, next % columns, next / columns);
	vNext = float(rest.w & 63u) / 64;
#endif
	if (style.z == 3) { // stretched, with the texture's top at its head
		vec3 way = vec3(unpair(rest.z), unpair(rest.w).x), seen = way - toEye * dot(way, toEye);
		vec3 ahead = normalize(seen + 1e-9 * above);
		return at.x * cross(ahead, toEye) + at.y * ahead + way * (0.5 * vCorner.y - 0.5);
	}
#ifndef FLAT
	if (style.z == 1) {
		across = normalize(vec3(toEye.z, 0, -toEye.x) + 1e-4 * across);
		above = vec3(0, 1, 0);
	} else if (style.z == 2) {
		across = vec3(1, 0, 0);
		above = vec3(0, 0, -1);
	}
#endif
	float roll = uintBitsToFloat(rest.z);
	at = at * cos(roll) + vec2(-at.y, at.x) * sin(roll);
#else
	vColor = uintBitsToFloat(rest);
#endif
	return at.x * across + at.y * above;
}
