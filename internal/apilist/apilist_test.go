package apilist_test

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/carina-engine/carina/internal/apilist"
	"github.com/carina-engine/carina/internal/testenv"
)

const module = "github.com/carina-engine/carina"

func TestTheGoAPIIsAsListed(t *testing.T) {
	list := func(args ...string) []string {
		command := exec.Command("go", append([]string{"list"}, args...)...)
		command.Dir, command.Stderr = testenv.Root(t), os.Stderr
		out, err := command.Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(strings.TrimSpace(string(out)), "\n")
	}
	private := regexp.MustCompile(`/(internal|cmd|games|examples|scripts|node_modules)(/|$)`)
	public := slices.DeleteFunc(list("./..."), private.MatchString)
	files := map[string]string{}
	for _, line := range list(append([]string{"-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}"}, public...)...) {
		path, file, _ := strings.Cut(line, " ")
		files[path] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
	var lines []string
	for _, path := range public {
		pkg, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.TrimPrefix(path, module+"/")
		if path == module {
			name = pkg.Name()
		}
		lines = append(lines, apilist.Go(name, pkg)...)
	}
	apilist.Check(t, "go", lines)
}

func TestGoListsWhatCallersDependOn(t *testing.T) {
	const source = `package p
		const Most, least = 3, 1
		type inner struct{ Depth int }
		func (inner) Promoted() {}
		type Base struct{}
		func (Base) Inherited() {}
		type Box[T any] struct { inner; Base; Size float32; hidden int }
		func (b *Box[T]) Each(visit func(item T) (stop bool), more ...int) (err error) { return }
		type Open interface{ Open() error }
		type Closed interface{ Name() string; seal() }
		func New[T comparable](name string) *Box[T] { return nil }`
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check("p", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	gone, added := apilist.Compare([]string{
		"p: const Most untyped int = 3",
		"p: type Base struct", "p: method (Base) Inherited()",
		"p: type Box[T any] struct", "p: field Box.Depth int", "p: field Box embeds Base", "p: field Box.Size float32",
		"p: method (Box) Promoted()", "p: method (*Box) Each(func(T) bool, ...int) error",
		"p: type Open interface { Open }", "p: method (Open) Open() error",
		"p: type Closed interface { sealed }", "p: method (Closed) Name() string",
		"p: func New[T comparable](string) *Box[T]",
	}, apilist.Go("p", pkg))
	if len(gone)+len(added) > 0 {
		t.Errorf("missing %q, unwanted %q", gone, added)
	}
}

func TestTypeScriptListsMembersAndBases(t *testing.T) {
	got := apilist.TypeScript(`// A heading
declare module "m" {
  /** A door. */
  export interface Door<N extends Handle = Node> extends Frame, Handle {
    /** Two
     * lines. */
    open(how?: { /** In seconds. */ time: number }): this;
  }
  export interface Empty {}
  export function many(
    options: {
      count: number;
    },
  ): void;
  export const maths: {
    pi: number;
  };
}
`)
	want := []string{
		"m: exists", "m.Door: exists<N extends Handle = Node>", "m.Door: extends Frame", "m.Door: extends Handle",
		"m.Door: open(how?: { time: number }): this", "m.Empty: exists",
		"m: function many( options: { count: number; }, ): void", "m.maths: exists", "m.maths: pi: number",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAChangedLineIsBothGoneAndAdded(t *testing.T) {
	gone, added := apilist.Compare([]string{"b", "a(int)", "c"}, []string{"c", "a(int64)", "b", "d", "d"})
	if !slices.Equal(gone, []string{"a(int)"}) || !slices.Equal(added, []string{"a(int64)", "d"}) {
		t.Errorf("gone %q, added %q", gone, added)
	}
}
