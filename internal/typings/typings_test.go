package typings_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/internal/apilist"
	"github.com/carina-engine/carina/internal/testenv"
	"github.com/carina-engine/carina/internal/typings"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/registry"
)

var update = flag.Bool("update", false, "write docs/reference*.md")

func newGame(t *testing.T) *carina.Game {
	g := carina.New(carina.Config{Mode: carina.Headless})
	t.Cleanup(func() { _ = g.Close() })
	if err := g.Use(&network.Plugin{}); err != nil {
		t.Fatal(err)
	}
	return g
}

func help(t *testing.T, g *carina.Game) func(string) string {
	return func(topic string) string {
		var text strings.Builder
		g.Stdout = &text
		if _, err := g.Console.Eval("help " + topic); err != nil || text.Len() == 0 {
			t.Fatalf("help %s printed nothing: %v", topic, err)
		}
		return text.String()
	}
}

func TestTheReferenceIsCurrent(t *testing.T) {
	g := newGame(t)
	for name, text := range typings.Reference(g.Registry, help(t, g)) {
		file := filepath.Join(testenv.Root(t), "docs", name)
		if *update {
			if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if have, _ := os.ReadFile(file); strings.ReplaceAll(string(have), "\r", "") != text {
			t.Errorf("docs/%s is stale; run: go test ./internal/typings -update", name)
		}
		if lines := strings.Count(text, "\n"); lines >= 600 {
			t.Errorf("docs/%s has %d lines; divide it", name, lines)
		}
	}
}

func TestTheScriptAPIIsAsListed(t *testing.T) {
	apilist.Check(t, "javascript", apilist.TypeScript(typings.Declarations(newGame(t).Registry, nil)))
}

func TestTheConsolesCommandsAreAsListed(t *testing.T) {
	var lines []string
	for _, topic := range []string{"", "objects", "tcl"} {
		for _, cells := range helpRow.FindAllStringSubmatch(help(t, newGame(t))(topic), -1) {
			lines = append(lines, cells[1])
		}
	}
	apilist.Check(t, "console", lines)
}

var helpRow = regexp.MustCompile(`(?m)^  (\S.*?)(?:(?:  +|\n {4,})(\S.*))?$`)

func TestEverythingIsDocumented(t *testing.T) {
	g := newGame(t)
	r := g.Registry
	need := func(what, doc string) {
		if strings.TrimSpace(doc) == "" {
			t.Errorf("%s has no documentation", what)
		}
	}
	for _, typ := range append(r.Types(), r.Common()) {
		need("the component "+typ.Name, typ.Doc)
		for _, m := range typ.Members() {
			need(typ.Name+"."+m.Name, m.Doc)
		}
		for _, s := range typ.Signals() {
			need("the signal "+typ.Name+"."+s.Name, s.Doc)
		}
	}
	for _, c := range r.Classes() {
		// One without its own takes that of its first component.
		if len(c.Components) == 0 {
			need("the class "+c.Name, c.Doc)
		}
	}
	for _, m := range r.Functions() {
		need("the function "+m.Name, m.Doc)
	}
	for _, topic := range []string{"", "objects", "tcl"} {
		rows := helpRow.FindAllStringSubmatch(help(t, g)(topic), -1)
		if len(rows) < 10 {
			t.Errorf("help %s has %d rows", topic, len(rows))
		}
		for _, cells := range rows {
			need("the command "+cells[1], cells[2])
		}
	}
}

type mood uint8

func (mood) Names() []string { return []string{"calm", "angry"} }

type health struct {
	HP   float32 `doc:"Hit points." min:"0" max:"100"`
	Mood mood
}

// scripts/lint-js.sh has TypeScript itself judge testdata/game.
func TestAGamesOwnPartsAreDeclaredInAnyOrder(t *testing.T) {
	steps := []func(r *registry.Registry){
		func(r *registry.Registry) {
			registry.ComponentAs[health](r, "Health").Doc("Can be hurt.").Default(health{HP: 0.3}).Class("Node").Signal("died(by)", "It fell.")
		},
		func(r *registry.Registry) { _, _ = r.Define("Drift", registry.Prop{Name: "target"}) },
		func(r *registry.Registry) {
			r.Function("shop.buy(item, count?)", "Buys.", func(string, int) *registry.Future[[]mood] { return nil })
		},
	}
	var texts []string
	for _, actions := range [][]string{{"jump", "turn left"}, {"turn left", "jump"}} {
		g := newGame(t)
		for _, step := range steps {
			step(g.Registry)
		}
		slices.Reverse(steps)
		texts = append(texts, typings.Declarations(g.Registry, &typings.Game{Actions: actions}))
	}
	if texts[0] != texts[1] {
		t.Error("the order of registration changes the typings")
	}
	for _, want := range []string{
		"/** Hit points. Range: 0 to 100. Default: 0.3. */\n    hp: number;", `mood: "calm" | "angry";`,
		"/** Can be hurt. */\n  export interface Health extends HealthComponent, TransformComponent, Handle {}",
		"/** Health: It fell. */\n    died: [by: Untyped];", "get target(): Node | null;", `"turn left": true;`,
		`buy(item: string, count?: number): Promise<("calm" | "angry")[]>;`, "gfx: GfxServer;",
		"if it has none of the fallback's type. */\n    get(key: string): unknown;",
	} {
		if !strings.Contains(texts[0], want) {
			t.Errorf("the typings lack %s", want)
		}
	}
}

func TestMessagesAreDeclared(t *testing.T) {
	g := newGame(t)
	n, _ := app.Find[*network.Plugin](g.App)
	network.Define[health](n, 1, network.ToClient, network.Named("Hurt"))
	text := typings.Declarations(g.Registry, &typings.Game{})
	for _, want := range []string{"interface Messages {\n    Hurt: { /** Hit points. Range: 0 to 100. */ hp: number;", `mood?: "calm" | "angry" };`} {
		if !strings.Contains(text, want) {
			t.Errorf("the typings lack %s", want)
		}
	}
}
