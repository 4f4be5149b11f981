//go:build cgo && linux

package glbackend

import (
	"bytes"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/overlay"
	"github.com/carina-engine/carina/internal/shapes"
)

// skinnedQuad hangs equally from joints 0 and 2.
func skinnedQuad() *drawlist.Mesh {
	m := shapes.Quad(false)
	for range m.Positions {
		m.Joints, m.Weights = append(m.Joints, [4]uint16{0, 2}), append(m.Weights, [4]float32{0.5, 0.5})
	}
	return m
}

func TestACrowdIsOneCallUnlessTheBufferTextureIsTooSmall(t *testing.T) {
	s := newStage(t)
	batch := &drawlist.Batch{Mesh: skinnedQuad(), Material: matte(1, 1, 1)}
	crowd := func(l *drawlist.List) {
		l.Lights = append(l.Lights, sun(0, 0, 1))
		for i := range 4 {
			offset, joints := s.Skins(3)
			turn := geom.AxisAngle(geom.V3(1, 0, 0), math.Pi/3)
			joints[0] = *placed(geom.V3(0, 0, 0), turn, geom.V3(1, 1, 1))
			joints[2] = *placed(geom.V3(0, float32(4*i-6), 0), turn, geom.V3(1, 1, 1))
			s.View().Draw(batch, at(float32(2*i-3), 0, 0), drawlist.White(), offset)
		}
	}
	whole := s.frame(crowd)
	for i := range 4 {
		whole.want("posed, with its normal turned", float64(2*i-3), float64(2*i-3), 0.5, 0.5, 0.5)
		whole.want("the rest pose's place", float64(2*i-3), 0, 0, 0, 0)
	}
	r := s.sink.renderer
	calls := r.calls
	r.maxTexels = 7 * texelsPerSkin
	if split := s.frame(crowd); calls != 1 || r.calls != 2 || !bytes.Equal(whole.Pix, split.Pix) {
		t.Errorf("%d and %d calls, want 1 and 2 with the same picture", calls, r.calls)
	}
}

func TestBillboards(t *testing.T) {
	s := newStage(t)
	halves := &drawlist.Texture{Width: 1, Height: 2, Nearest: true, Pixels: []byte{255, 255, 255, 255, 0, 0, 0, 255}}
	const o = 1.0 / 16 // to a pixel's middle
	for _, room := range []int{1000, 2} {
		s.sink.renderer.maxTexels = room * texelsPerBillboard
		p := s.frame(func(l *drawlist.List) {
			l.Clear = [4]float32{0, 0, 0.5, 1}
			s.put(shapes.Quad(false), flat(0, 1, 0), at(2, -2, 1))
			red := [4]float32{1, 0, 0, 0.5}
			s.Billboards(1, nil, false)[0] = drawlist.Billboard{Position: geom.V3(-2+o, 2-o, 0), Size: 2, Color: red}
			copy(s.Billboards(2, nil, true), []drawlist.Billboard{
				{Position: geom.V3(2+o, 2-o, 0), Size: 2, Color: red}, {Position: geom.V3(2, -2, 0), Size: 2, Color: red},
			})
			s.Billboards(1, halves, false)[0] = drawlist.Billboard{Position: geom.V3(-2, -2, 0), Size: 2, Color: [4]float32{1, 1, 0, 1}}
		})
		p.want("alpha", -2, 2, 0.5, 0, 0.25)
		p.want("a disc's corner", -1.2, 2.8, 0, 0, 0.5)
		p.want("additive", 2, 2, 0.5, 0, 0.5)
		p.want("behind a wall", 2, -2, 0, 1, 0)
		p.want("a texture's top", -2.8, -1.2, 1, 1, 0)
		p.want("a texture's bottom", -2.8, -2.8, 0, 0, 0)
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	s := newStage(t)
	batch := &drawlist.Batch{Mesh: skinnedQuad(), Material: matte(1, 1, 1)}
	batch.Material.Texture = &drawlist.Texture{Width: 1, Height: 1, Pixels: make([]byte, 4)}
	var painter overlay.Painter
	items, matrix := []overlay.Item{{Kind: overlay.Text, Text: "Hi", Size: 12, Color: geom.RGB(1, 1, 1)}}, at(0, 0, 0)
	fill := func(l *drawlist.List) {
		offset, _ := s.Skins(3)
		s.View().Draw(batch, matrix, drawlist.White(), offset)
		s.Billboards(5, nil, true)
		l.Lines = append(l.Lines, debugdraw.Segment{})
		painter.Paint(l, items)
	}
	s.frame(fill)
	if n := testing.AllocsPerRun(50, func() { _ = s.submit(fill) }); n != 0 {
		t.Errorf("%g allocations", n)
	}
}

func TestReleasedResourcesLeaveTheDevice(t *testing.T) {
	s := newStage(t)
	mesh, m := shapes.Quad(false), flat(1, 1, 1)
	m.Texture = &drawlist.Texture{Width: 1, Height: 1, Pixels: []byte{255, 0, 0, 255}}
	draw := func(*drawlist.List) { s.put(mesh, m, at(0, 0, 0)) }
	s.frame(draw)
	r := s.sink.renderer
	names, texture := *r.meshes[mesh], r.textures[m.Texture].id
	s.ReleaseMesh(mesh)
	s.ReleaseTexture(m.Texture)
	s.frame(draw).want("its last frame", 0, 0, 1, 0, 0)
	_ = s.sink.Do(func(*Renderer) error {
		if gl.IsVertexArray(names.vao) || gl.IsBuffer(names.buffers[0]) || gl.IsBuffer(names.buffers[1]) || gl.IsTexture(texture) {
			t.Error("an OpenGL object is still there")
		}
		return nil
	})
	s.frame(draw).want("drawn again", 0, 0, 1, 0, 0)
}

func TestBadDataIsAnErrorThatNamesIt(t *testing.T) {
	s := newStage(t)
	for want, fill := range map[string]func(*drawlist.List){
		"torn: index 7": func(*drawlist.List) {
			s.put(&drawlist.Mesh{Name: "torn", Indices: []uint32{7}}, flat(1, 1, 1), at(0, 0, 0))
		},
		"skin matrices 0 to 2": func(*drawlist.List) { s.put(skinnedQuad(), flat(1, 1, 1), at(0, 0, 0)) },
	} {
		if err := s.submit(fill); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	s.frame(func(*drawlist.List) { s.put(&drawlist.Mesh{}, flat(1, 1, 1), at(0, 0, 0)) }).want("an empty mesh", 0, 0, 0, 0, 0)
}

func TestContextsAreIndependent(t *testing.T) {
	quad := shapes.Quad(false)
	for _, name := range []string{"one goroutine", "another"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a, b := newStage(t), newStage(t)
			for range 3 {
				a.frame(func(*drawlist.List) { a.put(quad, flat(1, 0, 0), at(0, 0, 0)) }).want("first", 0, 0, 1, 0, 0)
				b.frame(func(*drawlist.List) { b.put(quad, flat(0, 1, 0), at(0, 0, 0)) }).want("second", 0, 0, 0, 1, 0)
			}
		})
	}
}

func TestMissingEGLSaysWhatToInstall(t *testing.T) {
	if _, err := newContext(t.TempDir() + "/" + eglLibrary); err == nil || !strings.Contains(err.Error(), "libegl1") {
		t.Errorf("got %v", err)
	}
}

// Mesa reads its override once, so each version needs a process of its own.
func TestAnOldDriverIsRefusedByName(t *testing.T) {
	if version := os.Getenv("CARINA_TEST_OLD_GL"); version != "" {
		_, err := NewOffscreen(side, side)
		if err == nil || !strings.Contains(err.Error(), `offers "`+version) || strings.Contains(err.Error(), `on ""`) {
			t.Fatalf("got %v", err)
		}
		return
	}
	for _, version := range []string{"2.1", "3.3", "4.0"} {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "CARINA_TEST_OLD_GL="+version, "MESA_GL_VERSION_OVERRIDE="+version)
		if out, err := child.CombinedOutput(); err != nil {
			t.Errorf("OpenGL %s: %v\n%s", version, err, out)
		}
	}
}
