package scene_test

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/scene"
)

func TestATransformThatIsNotFiniteIsReportedOnceWithItsPath(t *testing.T) {
	for _, bad := range []float32{float32(math.NaN()), float32(math.Inf(-1)), math.MaxFloat32} {
		for i, name := range strings.Fields("position position position rotation rotation rotation rotation scale scale scale") {
			f, log := open(t), new(bytes.Buffer)
			f.Log = app.NewLog(log)
			e, err := f.Registry.Create("Node", "/game/rock", nil)
			f.must(err)
			f.World.Spawn(scene.At(1, 2, 3))
			for range 3 {
				at := f.Transforms.Get(e)
				p, r, s := &at.Position, &at.Rotation, &at.Scale
				*[]*float32{&p.X, &p.Y, &p.Z, &r.X, &r.Y, &r.Z, &r.W, &s.X, &s.Y, &s.Z}[i] = bad
				f.must(f.RunFrames(1))
			}
			want := 1
			if bad == math.MaxFloat32 {
				want = 0
			}
			if text := log.String(); strings.Count(text, "/game/rock."+name) != want || strings.Count(text, "\n") != want {
				t.Errorf("with %v as number %d, the log is %q", bad, i, text)
			}
			f.must(f.Close())
		}
	}
}
