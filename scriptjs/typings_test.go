package scriptjs_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/internal/typings"
	"github.com/carina-engine/carina/scriptjs"
)

// What is not in the registry is declared in internal/typings/core, and so could
// be missing there, or made up.
func TestTypingsMatchTheModule(t *testing.T) {
	g := carina.New(carina.Config{Mode: carina.Headless})
	defer g.Close()
	same := func(what string, declared, real []string) {
		slices.Sort(declared)
		if slices.Sort(real); !slices.Equal(slices.Compact(declared), real) {
			t.Errorf("the typings give %s\n%v, but it has\n%v", what, slices.Compact(declared), real)
		}
	}
	exports := typings.Written("")
	for _, m := range g.Registry.Functions() {
		name, _, _ := strings.Cut(m.Name, ".")
		exports = append(exports, name)
	}
	same("the module", exports, g.Scripts.ExportNames())
	same("a handle", typings.Written("Handle"), scriptjs.NodeMembers())
}
