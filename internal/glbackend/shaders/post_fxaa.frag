#include "post.glsl"
#include "post_luma.glsl"

// Timothy Lottes's method: find an edge by contrast, walk along it to both ends, and take as much of the
// pixel across it as a straight line between those ends would cover.
vec4 effect(vec2 uv) {
	ivec2 p = ivec2(uv * resolution);
	float m = lumaAt(p), n = lumaAt(p + ivec2(0, 1)), s = lumaAt(p - ivec2(0, 1)), e = lumaAt(p + ivec2(1, 0)), w = lumaAt(p - ivec2(1, 0));
	float most = max(m, max(max(n, s), max(e, w))), range = most - min(m, min(min(n, s), min(e, w)));
	float ne = lumaAt(p + 1), sw = lumaAt(p - 1), nw = lumaAt(p + ivec2(-1, 1)), se = lumaAt(p + ivec2(1, -1));
	bool level = abs(nw + sw - 2 * w) + 2 * abs(n + s - 2 * m) + abs(ne + se - 2 * e) >=
		abs(nw + ne - 2 * n) + 2 * abs(e + w - 2 * m) + abs(sw + se - 2 * s);
	vec2 along = (level ? vec2(1, 0) : vec2(0, 1)) / resolution, across = (level ? vec2(0, 1) : vec2(1, 0)) / resolution;
	float other = level ? n : e, behind = level ? s : w;
	if (abs(behind - m) > abs(other - m)) {
		other = behind;
		across = -across;
	}

	float onEdge = 0.5 * (m + other), limit = 0.25 * abs(other - m);
	vec2 start = uv + 0.5 * across, reach = vec2(0), change = vec2(0), going = vec2(1);
	for (float stride = 1; stride < 9 && going.x + going.y > 0; stride *= 1.4) {
		reach += going * stride;
		change = vec2(lumaOf(textureLod(source, start - reach.x * along, 0)), lumaOf(textureLod(source, start + reach.y * along, 0))) - onEdge;
		going = step(abs(change), vec2(limit));
	}
	// Only a pixel on the side of the edge that its nearer end turns away from is partly covered.
	float nearer = reach.x < reach.y ? change.x : change.y;
	float covered = nearer * (m - onEdge) < 0 ? 0.5 - min(reach.x, reach.y) / (reach.x + reach.y) : 0;

	// A feature thinner than a pixel has no ends to find, and is softened by its contrast alone.
	// A straight edge has a third of the full contrast, and stays sharp.
	float lone = smoothstep(0.35, 1, abs((2 * (n + s + e + w) + ne + nw + se + sw) / 12 - m) / max(range, 1e-4));
	return textureLod(source, uv + across * (isEdge(range, most) ? max(covered, 0.5 * lone) : 0), 0);
}
