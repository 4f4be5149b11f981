#include "tonemap.glsl"

// The layout is that of outputBlock in output.go.
layout(std140) uniform Output {
	vec4 outputDepth; // a stored depth d is (x * d + y) / (z * d + w) metres away
	float outputExposure;
};

// The scene behind glass, in linear light, and the depth of what is not blended in it.
uniform sampler2D sceneColor, sceneDepth;

// sceneUV is where a place in the world lies in sceneColor and sceneDepth.
vec2 sceneUV(vec3 position) {
	vec4 clip = viewProjection * vec4(position, 1);
	return clip.xy / max(clip.w, 1e-6) * 0.5 + 0.5;
}

// sceneDistance is how far the opaque scene is along the view's axis, in metres.
float sceneDistance(vec2 uv) {
	float d = textureLod(sceneDepth, uv, 0).r;
	return (outputDepth.x * d + outputDepth.y) / (outputDepth.z * d + outputDepth.w);
}

// written turns linear light into what the bound target stores. An exact colour is to be shown as it is,
// whatever the tone mapping.
vec4 written(vec4 color, bool exact) {
#ifdef OUT_DISPLAY
	color.rgb = exact ? color.rgb : toneMapped(max(color.rgb, 0) * outputExposure);
#else
	color.rgb = clamp(color.rgb, 0, 60000); // a half float would make more infinite
#endif
#ifndef OUT_BLENDED
	color.a = exact ? 0 : 1; // the share that is to be tone mapped
#endif
	return color;
}
