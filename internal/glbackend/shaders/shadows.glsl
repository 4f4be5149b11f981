#if defined(SUN_SHADOW) || defined(LAMP_SHADOWS)
// shadowTent is the share of the texels around a place that do not hide a depth, weighted by a tent. One filtered
// read weighs two texels each way. Slope is how the surface's own depth changes from texel to texel: following
// it towards the light keeps a wide filter from finding the surface in its own shadow.
float shadowTent(sampler2DShadow map, vec2 texel, vec2 at, float depth, vec2 slope) {
	float radius = shadowFilter.x, sum = 0, total = 0;
	int pairs = int(ceil(radius));
	vec2 first = floor(at + 0.5) - float(pairs) + 0.5 - at;
	for (int y = 0; y < pairs; y++) {
		for (int x = 0; x < pairs; x++) {
			vec2 offset = first + 2 * vec2(x, y);
			vec2 far = max(radius - abs(offset + 1), 0), both = far + max(radius - abs(offset), 0);
			offset += far / max(both, 1e-5);
			float weight = both.x * both.y;
			sum += weight * textureLod(map, vec3((at + offset) * texel, depth + min(dot(slope, offset), 0)), 0);
			total += weight;
		}
	}
	return sum / total;
}

// shadowLift is how many texels a point is moved along its normal, where light meets it at an angle of this
// cosine. A read reaches up to a texel's diagonal away, and a mesh is flatter than its normals say.
float shadowLift(float cosine) {
	return shadowFilter.y * (0.3 + 1.5 * sqrt(max(1 - cosine * cosine, 0)));
}
#endif

#ifdef SUN_SHADOW
uniform sampler2DShadow cascadeMap;

vec3 alongKey(vec3 v) {
	return vec3(dot(v, keyRight.xyz), dot(v, keyUp.xyz), dot(v, keyLight.vector.xyz));
}

// cascadeShares is how much each cascade has to say at a point. Each takes its weight of what the finer have left.
vec4 cascadeShares(vec3 p) {
	vec4 x = p.x - cascadeX, y = p.y - cascadeY, z = p.z - cascadeZ;
	vec4 weight = clamp(cascadeWhole - cascadeFade * (x * x + y * y + z * z), 0, 1), left = 1 - weight;
	return weight * vec4(1, left.x, left.x * left.y, left.x * left.y * left.z);
}

// finestOf has a 1 for the first cascade with a share. Picking by a product spares indexing the block, which is
// slow where neighbouring pixels differ.
vec4 finestOf(vec4 shares) {
	return shares.x > 0 ? vec4(1, 0, 0, 0) : shares.y > 0 ? vec4(0, 1, 0, 0) : shares.z > 0 ? vec4(0, 0, 1, 0) : vec4(0, 0, 0, 1);
}

float cascadeShadow(vec4 pick, vec3 p, vec3 lift, vec2 slope) {
	vec3 at = (p - vec3(dot(pick, cascadeX), dot(pick, cascadeY), dot(pick, cascadeZ))) * dot(pick, cascadeScale) + lift;
	vec2 tile = vec2(dot(pick, cascadeTileX), dot(pick, cascadeTileY));
	float factor = dot(pick, cascadeDepthFactor);
	return shadowTent(cascadeMap, atlasTexel.xy, tile + at.xy, 0.5 - at.z * factor, slope * factor);
}

// keyShadow is the share of the key light that reaches a point. Where three cascades meet, the second speaks for
// the third too.
float keyShadow(vec3 position, vec3 normal) {
	vec3 p = alongKey(position), n = alongKey(normal);
	vec3 lift = n * shadowLift(n.z);
	vec2 slope = n.xy / max(n.z, 0.1);
	vec4 shares = cascadeShares(p), pick = finestOf(shares);
	float light = 1 - dot(pick, shares) * (1 - cascadeShadow(pick, p, lift, slope));
	shares *= 1 - pick;
	float rest = dot(shares, vec4(1));
	if (rest > 0) {
		light -= rest * (1 - cascadeShadow(finestOf(shares), p, lift, slope));
	}
	return max(light, 0);
}

// cascadeTint is red, green, blue and yellow from the finest cascade on, and grey beyond them.
vec3 cascadeTint(vec3 position) {
	vec4 shares = cascadeShares(alongKey(position));
	return shares.xyz + shares.w * vec3(1, 1, 0) + 0.5 * (1 - dot(shares, vec4(1)));
}
#endif

#ifdef LAMP_SHADOWS
uniform sampler2DShadow shadowMap;

// lampShadow is the share of a lamp's light that reaches a point, which is given from the lamp.
float lampShadow(vec3 p, vec3 normal, float faces) {
	int index = int(abs(faces)) - 1;
	float away = length(p);
	p += normal * (shadowLift(dot(normal, p) / away) * away / shadowFaces[index].tile.z);
	if (faces < 0) {
		vec3 size = abs(p);
		index += size.x >= max(size.y, size.z) ? int(p.x < 0) : size.y >= size.z ? 2 + int(p.y < 0) : 4 + int(p.z < 0);
	}
	Face f = shadowFaces[index];
	float byDepth = 1 / max(dot(p, f.forward.xyz), 1e-6);
	vec2 at = clamp(vec2(dot(p, f.right.xyz), dot(p, f.up.xyz)) * (byDepth * f.tile.z), -f.tile.w, f.tile.w);
	// On the plane dot(normal, p) = k, 1 / depth is dot(normal, (x, y, 1)) / k, for the slopes x and y of a ray.
	vec2 slope = vec2(dot(normal, f.right.xyz), dot(normal, f.up.xyz)) * (f.up.w / (f.tile.z * min(dot(normal, p), -0.1 * away)));
	return mix(1, shadowTent(shadowMap, atlasTexel.zw, f.tile.xy + at, f.right.w + f.up.w * byDepth, slope), f.forward.w);
}
#endif
