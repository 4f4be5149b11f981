package main

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/carina-engine/carina/internal/format/gltf"
	"github.com/carina-engine/carina/internal/format/picture"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func committed(name string) []byte { return must(os.ReadFile(filepath.Join("..", "assets", name))) }

// near reports whether two lists differ by at most tolerance, on average.
func near[T uint8 | int16 | float32](a, b []T, tolerance float64) bool {
	if len(a) != len(b) {
		return false
	}
	var sum float64
	for i := range a {
		sum += math.Abs(float64(a[i]) - float64(b[i]))
	}
	return sum <= tolerance*float64(len(a))
}

func samePicture(a, b []byte) bool {
	return near(must(picture.Decode(a)).Pix, must(picture.Decode(b)).Pix, 0.005)
}

func samples(wav []byte) []int16 {
	const header = 44
	s := make([]int16, (len(wav)-header)/2)
	must(binary.Decode(wav[header:], binary.LittleEndian, s))
	return s
}

// Contents are compared and not bytes, since the last bit of a float varies
// with the CPU, and compression with the version of Go.
func TestTheCommittedFilesAreWhatTheGeneratorMakes(t *testing.T) {
	for _, p := range pieces() {
		a, b := committed(p.name), must(p.build())
		var same bool
		switch filepath.Ext(p.name) {
		case ".png":
			same = samePicture(a, b)
		case ".wav":
			same = slices.Equal(a[:44], b[:44]) && near(samples(a), samples(b), 0.01)
		case ".glb":
			same = cmp.Equal(must(gltf.Decode(a, nil)), must(gltf.Decode(b, nil)),
				cmp.Comparer(samePicture),
				cmp.Comparer(func(a, b []float32) bool { return near(a, b, 1e-6) }),
				cmp.Comparer(func(a, b float32) bool { return abs(a-b) < 1e-6 }))
		}
		if !same {
			t.Errorf("%s is out of date: run go generate ./games/swarm/art", p.name)
		}
	}
}

func TestFiguresFitTheGame(t *testing.T) {
	for _, want := range []struct {
		file      string
		axis      int
		metres    float32
		triangles int
		clips     []string
	}{
		{"hero.glb", 1, 1.8, 2500, []string{"Idle", "Run"}},
		{"../../../examples/crowd/meshes/knight.glb", 1, 1.8, 1600, []string{
			"Idle", "Walk", "Run", "WalkBack", "StrafeLeft", "StrafeRight", "Jump", "Wave", "Attack", "Cheer", "March",
		}},
		{"creature.glb", 2, 1, 400, []string{"Walk"}},
	} {
		f := must(gltf.Decode(committed(want.file), nil))
		p := f.Meshes[0].Primitives[0]
		var low, high float32
		for v := range slices.Chunk(p.Positions, 3) {
			low, high = min(low, v[want.axis]), max(high, v[want.axis])
		}
		var clips []string
		for _, a := range f.Animations {
			clips = append(clips, a.Name)
		}
		if abs(high-low-want.metres) > 0.1 || len(p.Indices)/3 >= want.triangles || !slices.Equal(clips, want.clips) {
			t.Errorf("%s: %v m, %d triangles, clips %q", want.file, high-low, len(p.Indices)/3, clips)
		}
	}
}
