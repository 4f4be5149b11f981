#ifdef MORPHED
uniform samplerBuffer morphData; // by target, then by vertex: offsets of the position and of the normal
uniform ivec2 morphSize;         // targets, vertices

// The weights lie among the skins, from the matrix `first` on.
void applyMorphs(int first, inout vec3 p, inout vec3 n) {
	for (int t = 0; t < morphSize.x; t++) {
		float weight = texelFetch(skins, 3 * first + t / 4)[t % 4];
		if (weight != 0) {
			int texel = 2 * (t * morphSize.y + gl_VertexID);
			p += weight * texelFetch(morphData, texel).xyz;
			n += weight * texelFetch(morphData, texel + 1).xyz;
		}
	}
}
#endif
