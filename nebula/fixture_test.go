package nebula_test

import (
	"io"
	"math"
	"os"
	"strings"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/carina-engine/carina/anim"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/nebula"
	"github.com/carina-engine/carina/particles"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/scriptjs"
	"github.com/carina-engine/carina/variables"
)

const header = "# $parser:ntclserver$ $class:ntransformnode$\n"

// reporter is what testing.T and rapid.T share.
type reporter interface {
	Helper()
	Fatal(args ...any)
	Fatalf(format string, args ...any)
	Errorf(format string, args ...any)
	Cleanup(func())
}

type fixture struct {
	*app.App
	t       reporter
	nebula  *nebula.Plugin
	scripts *scriptjs.Plugin
	session *console.Session
	files   fstest.MapFS
	log     strings.Builder
}

// newFixture returns an engine whose home: holds a copy of testdata.
func newFixture(t reporter) *fixture {
	f := &fixture{App: app.New(), t: t, nebula: &nebula.Plugin{}, scripts: &scriptjs.Plugin{}, files: fstest.MapFS{}}
	f.Log, f.Stdout = app.NewLog(&f.log), io.Discard
	for _, name := range []string{"yard.n2", "smoke.n2", "leaf.n3d2"} {
		f.write(name, f.read("testdata/"+name))
	}
	c := &console.Plugin{}
	f.must(f.Assets.AssignFS("home", f.files))
	f.must(f.Use(&scene.Plugin{}, &input.Plugin{}, &render.Plugin{}, &anim.Plugin{}, &particles.Plugin{}, &model.Plugin{}, &variables.Plugin{}, f.scripts, c, f.nebula))
	t.Cleanup(func() { f.must(f.Close()) })
	f.session = c.NewSession()
	f.session.User = true
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) read(path string) string {
	f.t.Helper()
	data, err := os.ReadFile(path)
	f.must(err)
	return string(data)
}

func (f *fixture) write(name, text string) { f.files[name] = &fstest.MapFile{Data: []byte(text)} }

func (f *fixture) eval(script string) string {
	f.t.Helper()
	result, err := f.session.Eval(script)
	f.must(err)
	return result
}

func (f *fixture) load(file asset.ID) ecs.Entity {
	f.t.Helper()
	root, err := f.nebula.Load(file, "/usr")
	f.must(err)
	return root
}

func (f *fixture) find(path string) ecs.Entity {
	f.t.Helper()
	e, err := f.Registry.Find(path)
	f.must(err)
	return e
}

func (f *fixture) encode(e ecs.Entity) string {
	f.t.Helper()
	data, err := f.nebula.Encode(e)
	f.must(err)
	return string(data)
}

func (f *fixture) hash() uint64 {
	f.t.Helper()
	hash, err := f.Snapshots.Hash()
	f.must(err)
	return hash
}

// reload saves e, loads that as /copy/NAME, and checks that the two have the
// same objects and would be saved the same.
func (f *fixture) reload(e ecs.Entity) ecs.Entity {
	f.t.Helper()
	text, name := f.encode(e), "saved/"+f.Registry.Name(e)+".n2"
	f.write(name, text)
	copied, err := f.nebula.Load(asset.ID(name), "/copy")
	f.must(err)
	f.same("the text saved again", text, f.encode(copied))
	return copied
}

func (f *fixture) same(what string, want, got any) {
	f.t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-5, 2e-5)); diff != "" {
		f.t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// warned checks that the log has these words, and empties it.
func (f *fixture) warned(words ...string) {
	f.t.Helper()
	for _, w := range words {
		if !strings.Contains(f.log.String(), w) {
			f.t.Errorf("the log lacks %q:\n%s", w, &f.log)
		}
	}
	if len(words) == 0 && f.log.Len() > 0 {
		f.t.Errorf("the log has:\n%s", &f.log)
	}
	f.log.Reset()
}

func component[T any](f *fixture, path string) *T {
	f.t.Helper()
	return ecs.NewMap[T](f.World).Get(f.find(path))
}

func radians(degrees float32) float64 { return float64(degrees) * math.Pi / 180 }
