package network_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina/anim"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/playtest"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

func TestShapesAndModelsAreReplicated(t *testing.T) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		r, files := realm{s, t}, fstest.MapFS{"flag.obj": {Data: []byte("v 0 0 0\nv 4 0 0\nv 0 4 0\nf 1 2 3\n")}}
		setUp := func(e *playtest.End) error {
			r.must(errors.Join(e.Use(&scene.Plugin{}, &render.Plugin{}, &anim.Plugin{}, &model.Plugin{}, e.Net), e.Assets.AssignFS("meshes", files)))
			network.Replicate[render.Shape](e.Net)
			network.Replicate[model.Model](e.Net)
			return nil
		}
		server, client := s.Serve(setUp, network.ServerOptions{}), s.Join(setUp, network.ClientOptions{})
		ball, flag := r.put("/ball", render.Shape{Kind: render.Octahedron, Color: geom.RGB(1, 0, 0)}), r.put("/flag", model.New("meshes:flag.obj"))
		part[render.Shape](server, ball).Tiling = 0 // which adding a Shape turns into 1
		r.settle()
		if got, want := *part[render.Shape](client, r.twin(client, ball)), *part[render.Shape](server, ball); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
		twin := r.twin(client, flag)
		if class, size := client.Registry.ClassOf(twin).Name, part[scene.Bounds](client, twin).Radius; class != "Model" || size < 2 {
			t.Errorf("the flag is a %s of radius %v", class, size)
		}
	})
}

// A fifth of the packets lost leaves QUIC room for only a part of this crowd's bytes.
func TestACrowdKeepsMovingOnANarrowPath(t *testing.T) {
	inRealm(t, func(t *testing.T, r realm, server, client *playtest.End) {
		crowd := network.StartCrowd(server.App, rand.New(rand.NewPCG(1, 1)))
		server.Net.SetInterest(client.Net.Me(), network.Interest{Around: crowd[0], Radius: network.CrowdRadius})
		r.must(client.Net.Simulate(badWeather))
		truth := map[int][]geom.Vec3{}
		var off, behind []float64
		for i := range 1200 {
			r.Step(1)
			now := int(server.Net.ShownTick())
			for _, e := range crowd {
				truth[now] = append(truth[now], part[scene.Transform](server, e).Position)
			}
			for j := 0; j < len(crowd) && i > 300 && i%10 == 0; j++ {
				if twin := r.twin(client, crowd[j]); !twin.IsZero() {
					off = append(off, float64(part[scene.Transform](client, twin).Position.Distance(truth[int(client.Net.ShownTick()+0.5)][j])))
					behind = append(behind, (float64(now)-client.Net.ShownTick())/60)
				}
			}
		}
		slices.Sort(off)
		slices.Sort(behind)
		n := len(off)
		t.Logf("%d replicas; off by %.2f m, 99%% %.2f m; %.2f s behind", n/89, off[n/2], off[n*99/100], behind[n/2])
		if n < 89*100 || off[n/2] > 0.2 || behind[n/2] > 0.6 {
			t.Error("the crowd has fallen behind")
		}
	})
}
