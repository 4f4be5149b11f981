// What both stages of a mesh's shader share. The layout of material is that of materialValues in material.go.
uniform vec4 material[7];
#define BASE_COLOR material[0]
#define BASE_EMISSION material[1].rgb
#define ALPHA_CUTOFF material[1].a
#define BASE_METALLIC material[2].x
#define BASE_ROUGHNESS material[2].y
#define NORMAL_SCALE material[2].z
#define OCCLUSION_STRENGTH material[2].w
#define UV_TRANSFORM material[3]
#define ABSORPTION material[4].rgb
#define BASE_THICKNESS material[4].a
#define BASE_TRANSMISSION material[5].x
#define BASE_IOR material[5].y
#define BASE_F0 material[5].z
#define MATTE_LIFT material[5].w
#define TIME material[6].x
#define AMOUNT material[6].y
#define CAMERA_POSITION eye.xyz
const float PI = 3.14159265, TAU = 2 * PI;

#ifdef VERTEX_STAGE
#define varying out
#else
#define varying in
#endif

#if defined(VERTEX_COLOR) || defined(USER_VERTEX)
varying vec4 vColor;
#else
flat varying vec4 vColor;
#endif
#ifdef NORMALS
varying vec3 vNormal;
#endif
#ifdef TANGENTS
varying vec4 vTangent;
#endif
#ifdef TRANSMISSIVE
varying float vThickness; // in metres
#endif
#if defined(MAPPED) || defined(USER)
#define SECOND_UV
varying vec2 vUV2;
#endif
varying vec3 vToEye;
varying vec2 vUV;
