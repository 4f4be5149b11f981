#include "frame.glsl"
#include "output.glsl"
#include "billboard_color.glsl"

#ifdef LIT
in vec3 vLight;
#endif
#ifdef FOG
flat in vec4 vFog;
#endif
#ifdef OVER_SCENE
in vec4 vSeen;
#endif

out vec4 pixel;

void main() {
	pixel = billboardColor();
#ifdef LIT
	pixel.rgb *= vLight;
#endif
#ifdef OVER_SCENE
	float gap = sceneDistance(vSeen.xy / vSeen.z * 0.5 + 0.5) - vSeen.w;
	pixel.a *= smoothstep(0.0, style.w, back.w > 0 ? gap : min(gap, vSeen.w));
#endif
#if defined(FOG) && defined(EMISSIVE)
	pixel.rgb *= 1 - vFog.a; // light that is added fades with the fog, but brings none of its own
#elif defined(FOG)
	pixel.rgb = mix(pixel.rgb, vFog.rgb, vFog.a);
#endif
	pixel = written(pixel, false);
}
