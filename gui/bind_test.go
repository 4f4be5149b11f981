package gui

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
)

type health struct {
	HP    float32
	MaxHP int
	Title string
	Alive bool
	Tint  geom.Color
}

// hero places a node at (1, 2, 3) with 75 of 100 points.
func (k *kit) hero(path string) ecs.Entity {
	k.t.Helper()
	registry.ComponentAs[health](k.Registry, "Health")
	e, err := k.Registry.Place(path, scene.At(1, 2, 3), health{HP: 75, MaxHP: 100, Title: "[b]Ada", Alive: true, Tint: geom.RGB(1, 0, 0)})
	k.check(err)
	return e
}

func (k *kit) healthOf(e ecs.Entity) *health { return ecs.NewMap[health](k.World).Get(e) }

// shows runs a frame, and checks a member.
func (k *kit) shows(path, member string, want any) {
	k.t.Helper()
	k.frames(1)
	if got := k.get(path, member); got != want {
		k.t.Errorf("%s.%s is %#v, want %#v", path, member, got, want)
	}
}

func (k *kit) logged(parts ...string) {
	k.t.Helper()
	for _, part := range parts {
		if n := strings.Count(k.log.String(), part); n != 1 {
			k.t.Errorf("the log has %q %d times:\n%s", part, n, &k.log)
		}
	}
}

// window writes a layout's element. Its content is "Name=value" for a property, or XML.
func window(typ, name string, content ...string) string {
	text := fmt.Sprintf(`<Window type=%q name=%q>`, typ, name)
	for _, item := range content {
		if property, value, _ := strings.Cut(item, "="); item[0] != '<' {
			item = fmt.Sprintf(`<Property name="%s" value="%s"/>`, property, value)
		}
		text += "\n" + item
	}
	return text + "</Window>"
}

func (k *kit) load(file asset.ID) Widget {
	k.t.Helper()
	w, err := k.Load(file)
	k.check(err)
	return w
}

var texts = map[string]string{
	"locale/en.toml": "quit = 'Quit'\nhello = 'Hello, {who}!'\napples = { one = 'an apple', other = '{count} apples' }",
	"locale/zh.toml": "quit = '退出'\napples = '{count} 个苹果'",
}

func TestSourcesReadAsWritten(t *testing.T) {
	k := newKit(t, texts)
	k.hero("/game/player")
	k.healthOf(k.hero("/game/hand.l")).HP = 1.005
	k.make("Slider", "/gui/volume", map[string]any{"value": 0.25})
	label := Add[Label](k.Root(), "label")
	for source, want := range map[string]string{
		"/game/player.hp":                                 "75",
		"/game/player.Health.hp:1":                        "75.0",
		"/game/player.position":                           "1, 2, 3",
		"/game/player.Transform.position.z":               "3",
		"/game/hand.l.hp":                                 "1",
		"/game/hand.l.name":                               "hand.l",
		"{/game/player.hp}/{/game/player.maxHP}":          "75/100",
		"{{{ /game/player.title }}} {percent}":            "{[b]Ada} {percent}",
		"{/game/player} {!/game/player.alive} {!/game/x}": "true false true",
		"<{/game/boss.hp}>":                               "<>",
		"../volume.value":                                 "0.25",
		"@quit":                                           "Quit",
		"{@hello who=/game/player.name} {@quit}?":         "Hello, player! Quit?",
		"@apples /game/player.position.x":                 "an apple",
		"@apples count=/game/player.maxHP":                "100 apples",
		"@apples /game/boss.hp":                           "0 apples",
	} {
		if k.check(label.Bind("text", source)); label.Text() != want {
			t.Errorf("%s reads %q, want %q", source, label.Text(), want)
		}
		k.shows("/gui/label", "text", want)
	}
	if k.log.Len() > 0 {
		t.Error(&k.log)
	}
}

func TestBadBindingsAreRefused(t *testing.T) {
	k := newKit(t, nil)
	label := Add[Label](k.Root(), "label")
	k.check(label.Bind("text", "/gui.name"))
	for _, c := range [][3]string{
		{"txt", "/a.b", `did you mean "text"`}, {"Txt", "/a.b", `did you mean "Text"`}, {"rect", "/a.b", "cannot be set"}, {"focus", "/a.b", "cannot be set"},
		{"text", "player.hp", "neither a path"}, {"text", "{/a.b", "no partner"}, {"text", "}", "no partner"}, {"text", "{}", "neither"},
		{"text", "@", "must follow @"}, {"text", "@a x=/a.b /a.c", "or none"},
	} {
		if err := label.Bind(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s to %s: %v, want %q", c[0], c[1], err, c[2])
		}
	}
	if got := label.Bindings(); len(got) != 1 || got["text"] != "/gui.name" {
		t.Errorf("the binding that was there is now %v", got)
	}
}

func TestNoSourcePanics(t *testing.T) {
	k := newKit(t, texts)
	k.hero("/p")
	bar := Add[ProgressBar](k.Root(), "bar")
	parts := rapid.SampledFrom(strings.Fields("{ } {/p {. /p / . .. .hp .position .x .Health .tint @ @apples ! : 1 = count \xff {percent}"))
	properties := rapid.SampledFrom(strings.Fields("text value visible color x size align Alpha Size Follow follow properties"))
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(parts, 1, 6).Draw(t, "source"), "")
		if property := properties.Draw(t, "property"); bar.Bind(property, source) == nil {
			if err := k.RunFrames(1); err != nil || bar.Bindings()[property] != source {
				t.Fatal(err, bar.Bindings())
			}
		}
	})
}

var hud = layout(window("Widget", "hud",
	window("ProgressBar", "bar", "Size=200 20", "CurrentValue={/game/player.hp}", "max={/game/player.maxHP}", "Visible={/game/player.alive}", "color={/game/player.tint}"),
	window("Label", "title", "Position={{.5,0},{0,30}}", "Text=[colour='FFFF0000']{/game/player.title} {@quit}"),
))

func TestABarFollowsWhateverIsAtItsPath(t *testing.T) {
	k := newKit(t, map[string]string{"hud.layout": hud, "locale/en.toml": texts["locale/en.toml"]})
	k.load("hud.layout")
	k.shows("/gui/hud/bar", "visible", false)

	e := k.hero("/game/player")
	k.shows("/gui/hud/bar", "value", 75.0)
	k.shows("/gui/hud/bar", "visible", true)
	k.shows("/gui/hud/bar", "color", geom.RGB(1, 0, 0))
	k.shows("/gui/hud/title", "markup", `[colour='FFFF0000']\[b]Ada Quit`)
	k.shows("/gui/hud/title", "x", "50%")
	k.healthOf(e).HP = 30
	k.shows("/gui/hud/bar", "value", 30.0)

	k.World.Destroy(e)
	k.shows("/gui/hud/bar", "value", 0.0)
	e = k.hero("/game/player")
	k.shows("/gui/hud/bar", "value", 75.0)

	k.check(k.at("hud/bar").Bind("CurrentValue", ""))
	k.healthOf(e).HP = 10
	k.shows("/gui/hud/bar", "value", 75.0)
	if k.log.Len() > 0 {
		t.Error(&k.log)
	}
}

func TestAMistakeInABindingIsOneWarningWithItsLine(t *testing.T) {
	k := newKit(t, map[string]string{"hud.layout": layout(window("Label", "hud", "Text={/game/player.hq}", "Alfa={/game/player.hp}", "ID={/game/player.title:}}"))})
	k.hero("/game/player")
	k.load("hud.layout")
	k.frames(3)
	k.logged(`hud.layout:2: markup is bound`, `did you mean "hp"`, `hud.layout:3: cannot bind Alfa`, "hud.layout:4: cannot bind ID")
}

func TestTextsFollowTheLanguageAndItsFile(t *testing.T) {
	k := newKit(t, texts)
	k.make("Button", "/gui/quit", map[string]any{"bindings": map[string]any{"text": "@quit", "tooltip": "@hello who=./.name"}})
	k.shows("/gui/quit", "text", "Quit")
	k.check(k.Locale.SetLanguage("zh"))
	k.shows("/gui/quit", "text", "退出")
	k.edit("locale/zh.toml", "quit = '离开'")
	k.shows("/gui/quit", "text", "离开")
	k.shows("/gui/quit", "tooltip", "Hello, quit!")
}

func TestABindingSignalsNothingAndLetsThePlayerDrag(t *testing.T) {
	k := newKit(t, nil)
	e := k.hero("/game/player")
	slider, signals := Add[Slider](k.Root(), "slider"), 0
	slider.SetMax(100)
	k.check(slider.Bind("value", "/game/player.hp"))
	slider.OnChanged(func(v float64) { k.healthOf(e).HP, signals = float32(v), signals+1 })
	k.healthOf(e).HP = 20
	k.frames(3)
	if slider.Value() != 20 || signals != 0 {
		t.Fatalf("value %v after %d signals", slider.Value(), signals)
	}
	slider.Focus()
	k.keys("end")
	if hp := k.healthOf(e).HP; hp != 100 || slider.Value() != 100 || signals != 1 {
		t.Errorf("hp %v and value %v after %d signals", hp, slider.Value(), signals)
	}
}

func TestACloneHasItsOwnBindings(t *testing.T) {
	k := newKit(t, nil)
	label := Add[Label](k.Root(), "first")
	k.check(label.Bind("text", "./.name"))
	_, err := k.Registry.Clone(label.Entity(), "/gui/second")
	k.check(err)
	k.shows("/gui/second", "text", "second")
	k.shows("/gui/first", "text", "first")
}

// boundScreen has n each of bars that follow a node, labels, and bindings that find nothing.
func boundScreen(tb testing.TB, n int) *kit {
	k := newKit(tb, texts)
	k.make("Camera", "/game/camera", map[string]any{"position": geom.V3(1, 2, 10)})
	k.hero("/game/player")
	for i := range n {
		bar, label := Add[ProgressBar](k.Root(), fmt.Sprint("bar", i)), Add[Label](k.Root(), fmt.Sprint("label", i))
		k.check(bar.Follow("/game/player", geom.V3(0, 1, 0)))
		k.check(bar.Bind("value", ".hp"))
		k.check(bar.Bind("max", "/game/player.Health.maxHP"))
		k.check(label.Bind("text", fmt.Sprintf("{@apples /game/player.hp} {/game/player.title} {/game/player.position.x} {../bar%d.value}", i)))
		k.check(label.Bind("tooltip", "{/game/boss.hp} {/game/player.mana} {/game/player.name} {/game/player.Camera.fov}"))
	}
	k.frames(3)
	return k
}

func TestBindingsAndFollowersAtRestCostNoAllocationOrLayout(t *testing.T) {
	k := boundScreen(t, 3)
	before := k.Stats()
	if n := testing.AllocsPerRun(10, func() { _ = k.RunFrames(1) }); n > 0 || k.Stats() != before {
		t.Errorf("%v allocations a frame; the counts went from %+v to %+v", n, before, k.Stats())
	}
}

func BenchmarkThousandBoundWidgetsAtRest(b *testing.B) {
	k := boundScreen(b, 500)
	b.ReportAllocs()
	for b.Loop() {
		_ = k.RunFrames(1)
	}
}

func TestABoundTextReadsAsItShows(t *testing.T) {
	k := newKit(t, map[string]string{"l.layout": layout(window("Label", "l", "Text=[font='Bold']{/game/p.title}[font=''] won"))})
	k.healthOf(k.hero("/game/p")).Title = "[TAG]\\Eve\u202b"
	l := k.load("l.layout")
	k.shows("/gui/l", "text", `[TAG]\Eve won`)
	if want := `[font='Bold']\[TAG]\\Eve[font=''] won`; l.Markup() != want {
		t.Errorf("its markup is %q", l.Markup())
	}
}

func BenchmarkThousandBindings(b *testing.B) {
	k := newKit(b, nil)
	k.hero("/game/party/player")
	for i := range 1000 {
		k.check(Add[Label](k.Root(), fmt.Sprint("l", i)).Bind("text", "HP {/game/party/player.hp}"))
	}
	b.ReportAllocs()
	for b.Loop() {
		k.presently(k.updateBindings)
	}
}
