package prefab

import (
	"regexp"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/gltf"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/internal/simd"
)

// seed has a skin, a morph target, a texture and clips. Its accessors have no
// buffer, so they hold zeros, and every byte is worth changing.
const seed = `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0,2]}],
"nodes":[{"children":[1],"scale":[-1,1,1],"camera":0,"extras":{"A.b":1}},{"name":"a_LOD0","mesh":0,"weights":[0.5]},
{"name":"a_LOD1","mesh":0,"skin":0,"extensions":{"KHR_lights_punctual":{"light":0}}}],
"cameras":[{"type":"perspective","perspective":{"yfov":1,"znear":1}}],
"extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot","intensity":2,"spot":{"innerConeAngle":0.1}}]}},
"skins":[{"joints":[0,1]}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0,"NORMAL":0,"TANGENT":3,"TEXCOORD_0":1,"JOINTS_0":2,"WEIGHTS_0":3},"material":0,"targets":[{"POSITION":0,"NORMAL":0}]},
{"attributes":{"POSITION":0},"mode":0,"targets":[{"POSITION":0}]}]}],
"materials":[{"emissiveTexture":{"index":0,"texCoord":0},"normalTexture":{"index":0},
"extensions":{"KHR_materials_pbrSpecularGlossiness":{"specularGlossinessTexture":{"index":0}}}}],"textures":[{"source":0}],"images":[{"uri":"a.png"}],
"animations":[{"samplers":[{"input":4,"output":0},{"input":4,"output":3},{"input":4,"output":4},{"input":5,"output":0,"interpolation":"CUBICSPLINE"}],
"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}},{"sampler":1,"target":{"node":1,"path":"rotation"}},
{"sampler":2,"target":{"node":2,"path":"weights"}},{"sampler":3,"target":{"node":1,"path":"scale"}}]}],
"accessors":[{"componentType":5126,"count":3,"type":"VEC3"},{"componentType":5126,"count":3,"type":"VEC2"},{"componentType":5121,"count":3,"type":"VEC4"},
{"componentType":5126,"count":3,"type":"VEC4"},{"componentType":5126,"count":3,"type":"SCALAR"},{"componentType":5126,"count":1,"type":"SCALAR"}]}`

const meshSeed = `type n3d2
numgroups 2
numvertices 2
vertexwidth 9
numtris 1
vertexcomps normal uv1 coord4
g 0 0 0 0
g 1 1 0 1
v 0 0 0 0 0 0 0 0 1
v 0 0 1 1 1 1 2 3 1
t 0 1 1`

// FuzzBuild checks that whatever the reader accepts can be built, posed and drawn.
func FuzzBuild(f *testing.F) {
	if _, err := gltf.Decode([]byte(seed), nil); err != nil {
		f.Fatal(err)
	}
	f.Add([]byte(seed))
	f.Add([]byte(meshSeed))
	large := regexp.MustCompile(`\d{6}|\d[eE]`) // such a count would be slow
	f.Fuzz(func(t *testing.T, data []byte) {
		if large.Match(data) {
			return
		}
		p, err := Decode("fuzz", data, nil)
		if err != nil {
			return
		}
		paths, _ := p.Rig.Names.Paths()
		for _, path := range paths {
			if joint, err := p.Rig.Joint(path); err != nil || p.Rig.Names.Path(joint) != path {
				t.Fatalf("%q leads to joint %d: %v", path, joint, err)
			}
		}
		p = p.Restyle(Style{Part: min(p.Primitives, len(data)%3), Unlit: true})
		for _, part := range p.Parts {
			if err := part.Batch.Mesh.Validate(); err != nil {
				t.Fatal(err)
			}
		}
		var arranged Arrangement
		if n := len(p.Rig.Rest); n > 0 {
			arranged.Set(p, []Change{{Joint: int32(len(data) % n), Hidden: len(data)%2 == 0, Loose: true}})
		}
		var pose rig.Pose
		for _, clip := range append([]*rig.Clip{nil}, p.Rig.Clips()...) {
			pose.Set(simd.Select(true), &p.Rig, clip, 0.5)
			posture := p.NewPosture()
			p.Place(&pose, posture)
			p.Vertices(posture, pose.Weights, func(geom.Vec3) {})
			var mix rig.Mix
			mix.Sample(clip, 0, 1)
			if new(rig.Sweeper).Reach(&p.Rig, &mix); arranged.Parts != nil {
				arranged.Reach(&mix)
			}
		}
	})
}
