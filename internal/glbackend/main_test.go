//go:build cgo && linux

package glbackend

import (
	"image"
	"math"
	"os"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

func TestMain(m *testing.M) {
	// Mesa gives 4.5 when asked for 4.1, which would hide what macOS refuses.
	if os.Getenv("MESA_GL_VERSION_OVERRIDE") == "" {
		os.Setenv("MESA_GL_VERSION_OVERRIDE", "4.1")
		os.Setenv("MESA_GLSL_VERSION_OVERRIDE", "410")
	}
	os.Exit(m.Run())
}

const side = 64

// stage draws frames that show x and y from -4 to 4, 8 pixels to the metre, from far along +Z.
type stage struct {
	drawlist.Builder
	t    *testing.T
	sink *Offscreen
}

func newStage(t *testing.T) *stage {
	t.Helper()
	sink, err := NewOffscreen(side, side)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(sink.Close)
	s := &stage{t: t, sink: sink}
	s.Attach(sink)
	return s
}

func (s *stage) submit(fill func(*drawlist.List)) error {
	l := s.Begin()
	l.Lens = drawlist.Lens{
		Camera: *at(0, 0, 100), Projection: mgl32.Ortho(-4, 4, -4, 4, 50, 150), ViewProjection: mgl32.Ortho(-4, 4, -4, 4, -50, 50),
		Near: 50, Far: 150, Orthographic: true,
	}
	l.Clear, l.Sky, l.Ground = [4]float32{}, [3]float32{}, [3]float32{}
	fill(l)
	_, err := s.End()
	return err
}

func (s *stage) frame(fill func(*drawlist.List)) shot {
	s.t.Helper()
	if err := s.submit(fill); err != nil {
		s.t.Fatal(err)
	}
	img, err := s.sink.Picture() // which also fails on any OpenGL error
	if err != nil {
		s.t.Fatal(err)
	}
	return shot{s.t, img}
}

func (s *stage) put(mesh *drawlist.Mesh, material drawlist.Material, matrix *geom.Affine) {
	s.View().Draw(&drawlist.Batch{Mesh: mesh, Material: material}, matrix, drawlist.White(), 0)
}

func at(x, y, z float32) *geom.Affine {
	return &geom.Affine{{1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}}
}

func placed(position geom.Vec3, rotation geom.Quat, scale geom.Vec3) *geom.Affine {
	m := geom.TRS{Position: position, Rotation: rotation, Scale: scale}.Affine()
	return &m
}

func matte(r, g, b float32) drawlist.Material {
	return drawlist.Material{Color: [4]float32{r, g, b, 1}}
}

func flat(r, g, b float32) drawlist.Material {
	return drawlist.Material{Color: [4]float32{r, g, b, 1}, Unlit: true}
}

func sun(x, y, z float32) drawlist.Light {
	return drawlist.Light{Vector: geom.V3(x, y, z).Normalize(), Color: [3]float32{1, 1, 1}}
}

type shot struct {
	t *testing.T
	*image.RGBA
}

// want checks the pixel at a point in metres against a linear colour, encoded as IEC 61966-2-1 says.
func (s shot) want(what string, x, y, r, g, b float64) {
	s.t.Helper()
	got := s.RGBAAt(int((x+4)*8), int((4-y)*8))
	for i, v := range [...]float64{r, g, b} {
		encoded := 12.92 * v
		if v > 0.0031308 {
			encoded = 1.055*math.Pow(min(v, 1), 1/2.4) - 0.055
		}
		if channel := [...]uint8{got.R, got.G, got.B}[i]; math.Abs(float64(channel)-255*encoded) > 2 {
			s.t.Errorf("%s: pixel %v has %d in channel %d, want %.0f", what, got, channel, i, 255*encoded)
		}
	}
}
