#include "frame.glsl"
#include "surface.glsl"
#include "environment.glsl"
#ifdef LIT
#include "lights.glsl"
#endif
#include "billboard_corner.glsl"

#ifdef LIT
out vec3 vLight;
#endif
#ifdef FOG
flat out vec4 vFog; // its colour and its share
#endif
#ifdef OVER_SCENE
out vec4 vSeen; // x, y and w in clip space, and the distance along the view
#endif

#ifdef LIT
// scattered is the light that a ball of smoke sends to the eye from near its rim. Light from behind
// comes through it too.
vec3 scattered(vec3 position, vec3 normal) {
	Surface s = Surface(position, normal, normal, normal, vec3(1), vec3(0), 1.0, 1.0);
	vec3 front = directLight(s);
	s.normal = s.flatNormal = -normal;
	// The limit keeps a corner that passes through a lamp from flashing.
	return skyIrradiance(normal) + min(0.8 * front + 0.35 * directLight(s), 4.0);
}
#endif

void main() {
	vec4 place = billboardPlace();
	vec3 toEye = back.w > 0 ? back.xyz : normalize(eye.xyz - place.xyz + 1e-6 * back.xyz);
	float size = place.w;
#ifdef PACKED
	// A streak that is thinner than a pixel would break up and shimmer, so it gets wider and fainter.
	float metresToClip = length((viewProjection * vec4(up.xyz, 0)).xy);
	size = style.z == 3 ? max(size, 1.5 * abs(pixelToClip.y) * (viewProjection * vec4(place.xyz, 1)).w / metresToClip) : size;
#endif
	vec3 offset = corner(size, right.xyz, up.xyz, toEye), position = place.xyz + offset;
	vColor.a *= size > place.w ? place.w / size : 1;
	gl_Position = viewProjection * vec4(position, 1);
#ifdef LIT
	vLight = scattered(place.xyz + 0.5 * offset, normalize(offset + (0.35 * place.w + 1e-9) * toEye));
#endif
#ifdef FOG
	vFog = vec4(fogColor(normalize(place.xyz - eye.xyz)), fogShare(place.xyz));
#endif
#ifdef OVER_SCENE
	vSeen = vec4(gl_Position.xyw, dot(eye.xyz - position, back.xyz));
#endif
}
