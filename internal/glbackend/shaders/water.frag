#include "frame.glsl"
#include "surface.glsl"
#include "lights.glsl"
#include "environment.glsl"
#include "output.glsl"

in vec3 vPosition;
flat in vec3 vUp;

uniform vec4 waves[12]; // see drawlist.Water
uniform vec3 waterColor, absorption;
uniform float foamDepth;

out vec4 pixel;

struct Ripple {
	vec2 slope;
	float lost;  // the variance of the slopes that are too small for a pixel to show
	float crest; // from about -1 to 1
};

// rippleAt sums the waves. Each is pushed along by the longer ones, which bends their crests.
Ripple rippleAt(vec2 p) {
	vec2 dx = dFdx(p), dy = dFdy(p);
	Ripple r = Ripple(vec2(0), 0.0, 0.0);
	for (int i = 0; i < 12; i++) {
		vec4 w = waves[i];
		float shown = clamp(1.5 - 0.6 * (abs(dot(w.xy, dx)) + abs(dot(w.xy, dy))), 0.0, 1.0);
		float swing = cos(dot(w.xy, p) + w.z), scale = inversesqrt(dot(w.xy, w.xy));
		vec2 along = w.xy * scale;
		r.slope += along * (swing * w.w * shown);
		r.lost += 0.5 * w.w * w.w * (1.0 - shown * shown);
		r.crest += 0.25 * swing * shown;
		p += vec2(along.y, -along.x) * (0.3 * swing * scale);
	}
	return r;
}

// beyond is how far past a place the eye's ray meets the opaque scene, and where that is in sceneColor. Unlike
// sceneDistance it holds in a mirror's picture too, whose near plane is slanted.
float beyond(vec3 place, out vec2 uv) {
	vec4 from = viewProjection * vec4(place, 1), along = viewProjection * vec4(back.w > 0.0 ? -back.xyz : normalize(place - eye.xyz), 0);
	uv = from.xy / max(from.w, 1e-6) * 0.5 + 0.5;
	float z = textureLod(sceneDepth, uv, 0.0).r * 2.0 - 1.0;
	return z >= 1.0 ? 1e6 : (z * from.w - from.z) / max(along.z - z * along.w, 1e-9);
}

void main() {
	vec3 toEye = back.w > 0.0 ? back.xyz : normalize(eye.xyz - vPosition);
	bool below = dot(toEye, vUp) < 0.0;
	vec3 level = below ? -vUp : vUp;
	Ripple ripple = rippleAt(vPosition.xz);
	vec3 tilt = -vec3(ripple.slope.x, 0, ripple.slope.y), n = normalize(level + tilt);
	float steepness = max(dot(level, toEye), 1e-3);

	// How far the eye's ray goes through water, and so how deep that is. From below, the water is before the surface.
	vec2 uv, bent;
	float here = distance(eye.xyz, vPosition), way = max(beyond(vPosition, uv), 0.0), depth = below ? 10.0 : way * steepness;
	float bentWay = beyond(vPosition + tilt * min(0.8 * depth, 0.7), bent);
	if (bentWay > 0.0) { // otherwise it would show something that stands in front
		uv = bent;
		way = bentWay;
	}
	way = below ? here : 0.5 * way * (1.0 + steepness);

	Surface s;
	dielectricF0 = 0.02;
	s.position = vPosition;
	s.normal = n;
	s.flatNormal = level;
	s.toEye = toEye;
	s.f0 = vec3(dielectricF0);
	s.roughness = sqrt(sqrt(2e-4 + ripple.lost));
	s.occlusion = 1.0;

	float facing = clamp(dot(n, toEye), 0.0, 1.0);
	float shore = smoothstep(0.0, 0.05, depth);
	float fresnel = below ? 0.0 : shore * (0.02 + 0.98 * grazing(max(facing, sqrt(ripple.lost))));
	vec3 ray = reflect(-toEye, n);
	ray += 2.0 * max(-dot(ray, level), 0.0) * level; // a ray that dips meets the next wave
	vec3 irradiance = skyIrradiance(vUp), reflection = skyRadiance(ray, 0.0);
	addProbes(vPosition, vUp, ray, 0.0, irradiance, reflection);
#ifdef MIRROR
	// A tilt swings the ray twice as far up and down, but sideways only as far as the view is steep.
	vec3 swung = reflect(ray, level) + toEye;
	reflection = mirrored(vPosition + swung * (0.3 * min(here, 8.0 + 0.2 * here) * min(depth + 0.1, 1.0)), 0.0);
#endif

	// The water's own colour and its foam scatter light, and what they leave comes from the bottom.
	float shallow = clamp(1.0 - depth / max(foamDepth, 1e-5) * (1.3 + 0.3 * clamp(ripple.crest, -1.0, 1.0)), 0.0, 1.0);
	float foam = shallow * (0.3 + 0.6 * max(1.0 - 2.5 * abs(ripple.crest), 0.0)) * smoothstep(0.0, 0.15 * foamDepth + 1e-5, depth);
	vec3 through = exp(-absorption * way);
	vec3 body = waterColor * (1.0 - through) * ((1.0 - fresnel) * (1.0 - foam));
	s.diffuse = 0.4 * body + foam; // light spreads under water, so shadows on it are faint
	vec3 behind = textureLod(sceneColor, uv, 0.0).rgb;
	vec3 color = (1.0 - foam) * mix(behind * through, reflection, fresnel) + (2.2 * body + foam) * irradiance + shore * directLight(s);

	// What is behind and what is reflected have their fog already, which the shore must not get twice.
	color = mix(color, fogged(color, vPosition), 1.0 - (1.0 - fresnel) * (1.0 - foam) * through.g);
	pixel = written(vec4(color, 1), false);
}
