package main

import (
	"encoding/json"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/carina-engine/carina/games/online/client"
	"github.com/carina-engine/carina/games/online/messages"
	"github.com/carina-engine/carina/games/online/server"
	"github.com/carina-engine/carina/games/online/store"
	"github.com/carina-engine/carina/gametest"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/nettest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// world is servers on one database and headless games, on loopback, stepped together.
type world struct {
	t        *testing.T
	database string
	servers  []*server.Server
	games    []*gametest.Game
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	return &world{t: t, database: filepath.Join(t.TempDir(), "online.db")}
}

func (w *world) serve(config server.Config) *server.Server {
	w.t.Helper()
	config.Database, config.Listen, config.Store = w.database, "127.0.0.1:0", store.Options{HashMemory: 8, AccountAttempts: 2}
	config.Log = slog.New(slog.NewTextHandler(w.t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	s, err := server.New(w.t.Context(), config)
	must(w.t, err)
	w.t.Cleanup(func() { must(w.t, s.Close()) })
	w.servers = append(w.servers, s)
	return s
}

func (w *world) stop(s *server.Server) {
	w.servers = slices.DeleteFunc(w.servers, func(other *server.Server) bool { return other == s })
	must(w.t, s.Close())
}

func (w *world) run(flags ...string) player {
	w.t.Helper()
	g := gametest.Open(w.t, newGame(), flags...)
	must(w.t, g.Locale.SetLanguage("en"))
	w.games = append(w.games, g)
	w.pass()
	return player{headless{w, g}, w.t}
}

func (w *world) join(s *server.Server, flags ...string) player {
	w.t.Helper()
	return w.run(append([]string{"--server", s.Address(), "--fingerprint", s.Fingerprint()}, flags...)...)
}

func (w *world) pass() {
	for _, s := range w.servers {
		must(w.t, s.App.RunFrames(1))
	}
	for _, g := range w.games {
		g.Ticks(1)
	}
	time.Sleep(5 * time.Millisecond) // a server drops a client that sends much faster
}

type headless struct {
	*world
	g *gametest.Game
}

func (h headless) read(path, member string, into any) {
	h.t.Helper()
	data, err := json.Marshal(h.g.Get(path, member))
	must(h.t, err)
	must(h.t, json.Unmarshal(data, into))
}

func (h headless) heroes() map[string][2]float64 { return heroesOf(h.g.Game) }

func (h headless) clickAt(x, y float64) {
	h.g.PointAt(float32(x), float32(y))
	h.tap("mouse:left")
}

func (h headless) write(text string) { h.g.TypeText(text) }

func (h headless) tap(key string) {
	h.hold(key, true)
	h.hold(key, false)
}

func (h headless) hold(key string, down bool) {
	h.g.SetControl(key, map[bool]float32{true: 1}[down])
	h.pass()
}

func TestTwoPlayersMeet(t *testing.T) {
	w := newWorld(t)
	s := w.serve(server.Config{Network: network.ServerOptions{Legacy: true}})
	meet(t, w.join(s), w.join(s, "--lag=40ms"))
}

func TestTheKeysAloneGoThereAndBack(t *testing.T) {
	w := newWorld(t)
	p := w.join(w.serve(server.Config{}))
	tabTo := func(path string) {
		t.Helper()
		for range 12 {
			if get[bool](p, path, "focused") {
				return
			}
			p.tap("tab")
		}
		t.Fatalf("Tab does not reach %s", path)
	}
	p.tap("f2")
	p.see("login/card/submit", "登录")
	tabTo("login/card/switch")
	p.tap("enter")
	p.enter("login/card/name/box", "ming")
	p.enter("login/card/password/box", password)
	p.enter("login/card/repeat/box", password)
	p.enter("create/card/nickname/box", "小明")
	p.focused("characters/card/list")
	tabTo("characters/card/more/new")
	p.tap("enter")
	p.write("小红")
	tabTo("create/card/figure/choices/female")
	p.tap("space")
	tabTo("create/card/submit")
	p.tap("enter")
	p.focused("characters/card/list")
	p.tap("enter")
	p.see("lobby/page/top/me/nickname", "小红")
	p.focused(rooms + "new/name")
	p.tap("enter")
	p.see("hud/side/room/tag/name", "小红的房间")
	p.see("hud/side/mission/goal", "收集 3 枚金币")
	p.until("a hero", func() bool { return len(p.heroes()) == 1 })
	p.tap("2")
	p.until("message 10008", func() bool { return get[int](p, client.Path, "curTool") == 1 })

	p.tap("escape")
	tabTo("menu/body/language")
	p.tap("enter")
	p.see("hud/side/mission/goal", "Collect 3 coins")
	p.tap("escape")
	if p.pass(); p.shows("menu") {
		t.Fatal("Escape does not close the menu")
	}
	p.tap("escape")
	tabTo("menu/body/leave")
	p.tap("enter")
	p.see("lobby", "")
	tabTo(rooms + "buttons/back")
	p.tap("escape")
	p.focused("characters/card/list")
	p.tap("escape")
	p.focused("login/card/password/box")
	if p.text("login/card/password/box") != "" || get[string](p, client.Path, "nickname") != "" {
		t.Error("the password or the character outlived the session")
	}
}

func TestRefusalsAreShown(t *testing.T) {
	w := newWorld(t)
	s := w.serve(server.Config{})
	ada, other := w.join(s), w.join(s)
	ada.arrive("ada", "Ada", "female")

	other.register("a")
	other.see("login/card/problem", "3 to 16")
	other.enter("login/card/name/box", "ada")
	other.see("login/card/problem", "exists already")
	other.tap("f2")
	other.see("login/card/problem", "该账号已被注册")
	other.tap("f2")

	other.click("login/card/switch")
	other.enter("login/card/password/box", password)
	other.see("characters", "")
	ada.see("login/card/problem", "somewhere else")
	other.click("characters/card/more/new")
	other.enter("create/card/nickname/box", "Ada")
	other.see("create/card/problem", "has that nickname")

	for _, want := range []string{"is wrong", "is wrong", "Too many tries. Wait "} {
		ada.enter("login/card/password/box", "wrong horse")
		ada.until("the answer", func() bool { return !get[bool](ada, client.Path, "busy") })
		ada.see("login/card/problem", want)
	}
	if text := ada.text("login/card/problem"); strings.Contains(text, " 0 ") {
		t.Errorf("the wait is missing: %s", text)
	}
}

func TestAnotherServersRoom(t *testing.T) {
	w := newWorld(t)
	east, west := w.serve(server.Config{Name: "East"}), w.serve(server.Config{Name: "West"})
	ada, bo := w.join(east), w.join(west)
	ada.arrive("ada", "Ada", "female")
	ada.click(rooms + "new/open")
	bo.arrive("bob", "Bo", "male")
	bo.click(rooms + "buttons/join")
	bo.see("hud/side/room/tag/name", "Ada's room")
	bo.until("both heroes", func() bool { return len(bo.heroes()) == 2 })
	if at := get[string](bo, client.Path, "address"); at != east.Address() || bo.shows("notice") || bo.shows("busy") {
		t.Errorf("Bo is at %s, not %s, or a sign is left over", at, east.Address())
	}
}

func TestALostConnection(t *testing.T) {
	w := newWorld(t)
	s := w.serve(server.Config{Network: network.ServerOptions{Timeout: time.Second, Grace: time.Minute}})
	p := w.join(s)
	must(t, s.Net.Simulate(nettest.Faults{Loss: 1}))
	p.register("ada")
	p.see("busy/text", "Connecting")
	if get[bool](p, "login/card/submit", "enabled") {
		t.Error("the form can be sent twice")
	}
	p.click("busy/cancel")
	must(t, s.Net.Simulate(nettest.Faults{}))
	p.click("login/card/submit")

	p.create("Ada", "female")
	p.write("half a name")

	must(t, s.Net.Simulate(nettest.Faults{Loss: 1}))
	p.see("busy/text", "Reconnecting")
	must(t, s.Net.Simulate(nettest.Faults{}))
	p.until("the connection to mend", func() bool { return !p.shows("busy") })
	p.tap("enter")
	p.see("hud/side/room/tag/name", "half a name")

	w.stop(s)
	p.see("notice/body/text", "The server at "+s.Address()+" has stopped.")
	p.tap("enter")
	p.focused("login/card/password/box")
}

func TestASilentServerIsNoticed(t *testing.T) {
	w := newWorld(t)
	s := w.serve(server.Config{Network: network.ServerOptions{Timeout: time.Minute}})
	p := w.join(s)
	p.arrive("ada", "Ada", "female")
	for range 150 {
		if p.pass(); p.shows("silence") {
			t.Fatal("an idle lobby is taken for a dead server")
		}
	}
	p.click(rooms + "new/open")
	p.see("hud/side/room/tag/ping", " ms")
	must(t, s.Net.Simulate(nettest.Faults{Loss: 1}))
	p.see("silence/text", "does not answer")
	if p.shows("hud/side/room/tag/ping") {
		t.Error("a silent server has a ping")
	}
	must(t, s.Net.Simulate(nettest.Faults{}))
	p.see("hud/side/room/tag/ping", " ms")
	if p.shows("silence") {
		t.Error("the warning stays")
	}
}

func TestTheWrongServerGetsNoPassword(t *testing.T) {
	w := newWorld(t)
	s, other := w.serve(server.Config{}), w.serve(server.Config{})
	p := w.join(s, "--fingerprint", other.Fingerprint())
	p.register("ada")
	p.see("notice/body/text", "expected certificate")
	if n := s.Net.Stats().MessagesReceived; n != 0 {
		t.Errorf("the server got %d messages", n)
	}
}

func TestASecondRunJoinsAndThenTakesOver(t *testing.T) {
	w := newWorld(t)
	first := w.serve(server.Config{})
	p := w.run("--listen", first.Address(), "--database", w.database)
	p.arrive("ada", "Ada", "female")
	if len(first.Net.Players()) != 1 {
		t.Fatal("the game did not join the server that was there")
	}
	w.stop(first)
	p.click("notice/body/ok")
	p.enter("login/card/password/box", password)
	p.click("characters/card/play")
	p.see("lobby/page/top/me/nickname", "Ada")
}

func TestEveryTextIsTranslated(t *testing.T) {
	ids := func(language string) []string {
		data, err := assets.ReadFile("locale/" + language + ".toml")
		must(t, err)
		var file map[string]any
		must(t, toml.Unmarshal(data, &file))
		all := slices.Collect(maps.Keys(file))
		for group, value := range file {
			texts, _ := value.(map[string]any)
			for id := range texts {
				all = append(all, group+"."+id)
			}
		}
		return slices.Sorted(slices.Values(all))
	}
	english := ids("en")
	if chinese := ids("zh"); !slices.Equal(english, chinese) {
		t.Errorf("English has\n%v\nand Chinese\n%v", english, chinese)
	}
	for _, code := range messages.Codes() {
		if code != messages.OK && !slices.Contains(english, "error."+string(code)) {
			t.Errorf("the code %s has no text", code)
		}
	}
	for _, cause := range network.Closed.Names() {
		if !slices.Contains(english, "lost."+cause) {
			t.Errorf("the cause %s has no text", cause)
		}
	}
}

func TestTheCommandLine(t *testing.T) {
	t.Setenv("CARINA_USER", t.TempDir())
	for _, c := range []struct{ flags, want string }{
		{"--server 127.0.0.1:1", ""}, // it connects only to log in, and no layout has a warning
		{"--listen 127.0.0.1:0", "started a server"},
		{"--listen nowhere", "cannot start the server"},
		{"--server 127.0.0.1:1 --legacy-ciphers", "with --server none is started"},
		{"--bots 65", "from 0 to 64"},
		{"--loss NaN", "from 0 to 1"},
	} {
		var said strings.Builder
		status := newGame().Execute(strings.Fields("--headless --frames 2 "+c.flags), &said, &said)
		fine := c.want == "" || strings.HasPrefix(c.want, "started")
		if got := said.String(); !strings.Contains(got, c.want) || c.want == "" && got != "" || fine != (status == 0) {
			t.Errorf("%s ends with %d, and says %q; want %q", c.flags, status, got, c.want)
		}
	}
	if _, err := os.Stat(server.CertificateIn(os.Getenv("CARINA_USER"))); err != nil {
		t.Errorf("the certificate is not where the dedicated server has it: %v", err)
	}
}
