#include "post.glsl"
#include "user"
