uniform vec4 style; // columns, rows, facing and softness
uniform sampler2D colorMap;

flat in vec4 vColor;
in vec2 vCorner;
#ifdef FLIP_BOOK
flat in vec4 vCells;
flat in float vNext;
#endif

// billboardColor is linear, and its alpha is straight.
vec4 billboardColor() {
	vec2 uv = vCorner * vec2(0.5, -0.5) + 0.5;
#if defined(FLIP_BOOK)
	vec2 margin = 0.5 * style.xy / vec2(textureSize(colorMap, 0)); // keeps the neighbouring frames out
	uv = mix(margin, 1 - margin, uv);
	vec4 now = texture(colorMap, (vCells.xy + uv) / style.xy), next = texture(colorMap, (vCells.zw + uv) / style.xy);
	float alpha = mix(now.a, next.a, vNext);
	return vColor * vec4(mix(now.rgb, next.rgb, vNext * next.a / max(alpha, 1e-6)), alpha);
#elif defined(COLOR_MAP)
	return vColor * texture(colorMap, uv);
#else
	float fade = max(1 - dot(vCorner, vCorner), 0);
	return vec4(vColor.rgb, vColor.a * fade * fade);
#endif
}
