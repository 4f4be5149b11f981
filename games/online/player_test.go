package main

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/games/online/arena"
	"github.com/carina-engine/carina/games/online/client"
	"github.com/carina-engine/carina/scene"
)

const password = "correct horse"

// seat is the keyboard, mouse and screen of one game, in this process or in a window.
type seat interface {
	read(path, member string, into any)
	// heroes returns where the heroes that this game knows are, by their nicknames.
	heroes() map[string][2]float64
	clickAt(x, y float64)
	write(text string)
	// tap and hold take the engine's names of keys.
	tap(key string)
	hold(key string, down bool)
	// pass lets a moment go by.
	pass()
}

func heroesOf(g *carina.Game) map[string][2]float64 {
	all := map[string][2]float64{}
	for hero, t := range ecs.NewQuery2[arena.Hero, scene.Transform](g.World, ecs.ReadOnly[arena.Hero](), ecs.ReadOnly[scene.Transform]()).Each() {
		all[hero.Nickname] = [2]float64{float64(t.Position.X), float64(t.Position.Z)}
	}
	return all
}

// player uses the game as a person does: by the keys and the mouse, and by what shows.
// Its paths start under /gui.
type player struct {
	seat
	t *testing.T
}

func get[T any](p player, path, member string) (value T) {
	p.t.Helper()
	if path != client.Path {
		path = "/gui/" + path
	}
	p.read(path, member, &value)
	return value
}

func (p player) text(path string) string { return get[string](p, path, "text") }

func (p player) shows(path string) bool { return get[bool](p, path, "showing") }

func (p player) until(what string, done func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); p.pass() {
		if time.Now().After(deadline) {
			p.t.Fatalf("gave up waiting for %s, at the stage %s in the room %q", what, get[string](p, client.Path, "stage"), get[string](p, client.Path, "room"))
		}
	}
}

// see waits until a widget shows, with a text that has some part.
func (p player) see(path, part string) {
	p.t.Helper()
	p.until(path+" to show "+part, func() bool { return p.shows(path) && strings.Contains(p.text(path), part) })
}

func (p player) click(path string) {
	p.t.Helper()
	p.until(path+" to take a click", func() bool { return p.shows(path) && get[bool](p, path, "enabled") })
	r := get[struct{ X, Y, Width, Height float64 }](p, path, "windowRect")
	p.clickAt(r.X+r.Width/2, r.Y+r.Height/2)
}

func (p player) focused(path string) {
	p.t.Helper()
	p.until(path+" to have the keyboard", func() bool { return get[bool](p, path, "focused") })
}

// enter types into the box that has the keyboard, and presses Enter.
func (p player) enter(path, text string) {
	p.t.Helper()
	p.focused(path)
	p.write(text)
	p.until(path+" to hold what was typed", func() bool { return p.text(path) == text })
	p.tap("enter")
}

func (p player) register(name string) {
	p.t.Helper()
	p.click("login/card/switch")
	p.see("login/card/repeat", "")
	p.enter("login/card/name/box", name)
	p.enter("login/card/password/box", password)
	p.enter("login/card/repeat/box", password)
}

// arrive goes from the login screen to the lobby, with a new account.
func (p player) arrive(name, nickname, figure string) {
	p.t.Helper()
	p.register(name)
	p.create(nickname, figure)
}

func (p player) create(nickname, figure string) {
	p.t.Helper()
	p.click("create/card/figure/choices/" + figure)
	p.click("create/card/nickname/box")
	p.enter("create/card/nickname/box", nickname)
	p.click("characters/card/play")
	p.see("lobby/page/top/me/nickname", nickname)
	for _, other := range []string{"login", "create", "characters", "hud", "menu", "notice"} {
		if p.shows(other) {
			p.t.Errorf("%s shows with the lobby", other)
		}
	}
}

const (
	rooms     = "lobby/page/cards/rooms/"
	lobbyChat = "lobby/page/cards/chat/"
)

// meet takes two new players into one room, where each collects a coin as the other watches.
func meet(t *testing.T, ada, bo player) {
	t.Helper()
	// Both would vanish or change colour if they were read as markup.
	const nickname, line = "[font='Mono']Ada", `[colour='FFFF0000']{@title} \[hi`
	ada.arrive("ada", nickname, "female")
	bo.arrive("bo_2", "Bo", "male")
	if a, b := get[int](ada, client.Path, "figure"), get[int](bo, client.Path, "figure"); a != 1 || b != 0 {
		t.Errorf("the figures are %d and %d", a, b)
	}

	ada.click(lobbyChat + "line")
	ada.enter(lobbyChat+"line", line)
	bo.see(lobbyChat+"log", nickname+": "+line)

	ada.click(rooms + "new/name")
	ada.enter(rooms+"new/name", "Lakeside")
	ada.see("hud/side/room/tag/name", "Lakeside")
	bo.click(rooms + "buttons/join")
	bo.see("hud/side/room/tag/name", "Lakeside")

	for _, turn := range []struct {
		walker, watcher player
		name            string
	}{{ada, bo, nickname}, {bo, ada, "Bo"}} {
		walker, watcher := turn.walker, turn.watcher
		for _, p := range []player{walker, watcher} {
			p.until("both heroes", func() bool { return len(p.heroes()) == 2 })
		}
		walker.see("hud/me/life", "100 / 100")
		walker.see("hud/side/mission/progress", "0 / 3")
		start := watcher.heroes()[turn.name]
		walker.hold("w", true) // a coin lies straight ahead of each start
		walker.until("a coin", func() bool { return walker.text("hud/me/purse/cash") != "0" })
		walker.hold("w", false)
		watcher.until("the other hero to move", func() bool {
			now := watcher.heroes()[turn.name]
			return math.Hypot(now[0]-start[0], now[1]-start[1]) > 2
		})
	}

	ada.see("hud/chat/log", "Bo has joined.")
	bo.see("hud/side/players/names", "Bo\n"+nickname)
	if log := bo.text("hud/chat/log"); strings.Contains(log, "has joined") {
		t.Errorf("one who was there before is news: %s", log)
	}
	bo.tap("enter")
	bo.until("another hint", func() bool { return get[string](bo, "hud/chat/line", "placeholder") == "Say something" })
	bo.enter("hud/chat/line", "well met")
	ada.see("hud/chat/log", "Bo: well met")
	bo.tap("escape")
	bo.click("menu/body/leave")
	bo.see(rooms+"list", "")
	ada.until("Bo's hero to go", func() bool { return len(ada.heroes()) == 1 })
	ada.see("hud/chat/log", "Bo has left.")
	if cash := bo.text("lobby/page/top/me/purse/cash"); cash == "0" {
		t.Error("the lobby does not show the coin")
	}
}
