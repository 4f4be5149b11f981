package server

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/games/online/arena"
	"github.com/carina-engine/carina/games/online/messages"
	"github.com/carina-engine/carina/games/online/store"
	"github.com/carina-engine/carina/games/online/store/storetest"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/playtest"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

const password = "correct horse"

var databases storetest.Databases

func TestMain(m *testing.M) {
	status := m.Run()
	if err := databases.Close(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

// world is some servers on one database, and their clients, on loopback.
type world struct {
	*playtest.Session
	t      *testing.T
	source string
	db     *sql.DB // the test's own view of the database
}

func newWorld(t *testing.T, source string) *world {
	if source == "" {
		source = filepath.Join(t.TempDir(), "online.db")
	}
	driver, name := "pgx", source
	if !strings.Contains(source, "://") {
		driver, name = "sqlite", source+"?_txlock=immediate&_pragma=busy_timeout(60000)"
	}
	db, err := sql.Open(driver, name)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return &world{Session: playtest.Loopback(t), t: t, source: source, db: db}
}

// onBoth runs a test on each kind of database.
func onBoth(t *testing.T, test func(*testing.T, *world)) {
	t.Parallel()
	databases.Each(t, func(t *testing.T, source string) {
		t.Parallel()
		test(t, newWorld(t, source))
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (w *world) exec(statement string) {
	w.t.Helper()
	_, err := w.db.Exec(statement)
	must(w.t, err)
}

// lock holds up every change of an account until its result is called.
func (w *world) lock() (unlock func()) {
	w.t.Helper()
	tx, err := w.db.Begin()
	must(w.t, err)
	_, err = tx.Exec(`UPDATE accounts SET session = session`)
	must(w.t, err)
	return func() { must(w.t, tx.Rollback()) }
}

// stored reads a character without the store's help.
func (w *world) stored(id int64) messages.CharacterInfo {
	w.t.Helper()
	c := messages.CharacterInfo{CharacterID: id, SuiModel: true}
	must(w.t, w.db.QueryRow(`SELECT nickname, figure, cur_life, max_life, cur_tool, cur_mission, cash, game_grade FROM characters WHERE id = $1`, id).
		Scan(&c.Nickname, &c.Figure, &c.CurLife, &c.MaxLife, &c.CurTool, &c.CurMission, &c.Cash, &c.GameGrade))
	return c
}

type server struct {
	*Server
	end *playtest.End
}

func (w *world) serve(config Config) (s server) {
	w.t.Helper()
	config.Database, config.Listen, config.Store = w.source, "127.0.0.1:0", store.Options{HashMemory: 8}
	if config.Log == nil {
		config.Log = slog.New(slog.NewTextHandler(w.t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	}
	s.end = w.Add(func(e *playtest.End) (err error) {
		if s.Server, err = New(context.Background(), config); err == nil {
			e.App, e.Net = s.App, s.Net
		}
		return err
	})
	return s
}

// client keeps what a player's screens would show.
type client struct {
	*playtest.End
	*messages.Set
	w     *world
	arena *arena.Arena
	input arena.Input

	heard      []string // the names of the messages, in order
	results    []messages.Result
	stage      messages.StageChanged
	info       messages.CharacterInfo
	characters []messages.CharacterInfo
	rooms      []messages.Room
	chat       []messages.Chat
	transfer   messages.Transfer
}

func hear[T any](c *client, m *network.Message[T], keep func(T)) {
	m.On(func(_ network.PlayerID, message T) {
		c.heard = append(c.heard, strings.TrimPrefix(fmt.Sprintf("%T", message), "messages."))
		keep(message)
	})
}

// place is a server, here or in another process.
type place interface {
	Address() string
	Fingerprint() string
}

func (w *world) connect(to place) *client {
	w.t.Helper()
	c := &client{w: w}
	c.End = w.Add(func(e *playtest.End) (err error) {
		e.Net.Game, e.Net.Version = messages.Game, messages.Version
		if err := e.Use(&scene.Plugin{}, &physics.Plugin{}, e.Net); err != nil {
			return err
		}
		c.Set = messages.Define(e.Net)
		c.arena, err = arena.Open(e.App, e.Net, func(ecs.Entity) arena.Input { return c.input })
		return err
	})
	hear(c, c.Result, func(m messages.Result) { c.results = append(c.results, m) })
	hear(c, c.StageChanged, func(m messages.StageChanged) { c.stage = m })
	hear(c, c.CharacterInfo, func(m messages.CharacterInfo) { c.info = m })
	hear(c, c.CharacterList, func(m messages.CharacterList) { c.characters = m.Characters })
	hear(c, c.RoomList, func(m messages.RoomList) { c.rooms = m.Rooms })
	hear(c, c.Chat, func(m messages.Chat) { c.chat = append(c.chat, m) })
	hear(c, c.Transfer, func(m messages.Transfer) { c.transfer = m })
	c.dial(to.Address(), to.Fingerprint())
	return c
}

func (c *client) dial(address, fingerprint string) {
	c.w.t.Helper()
	c.Net.Disconnect()
	must(c.w.t, c.Net.Connect(address, network.ClientOptions{Fingerprint: fingerprint}))
	c.w.Until("a connection", func() bool { return c.Net.State() == network.Connected })
}

// next waits for a Result, and checks its code.
func (c *client) next(want messages.Code) messages.Result {
	c.w.t.Helper()
	c.w.Until("the result "+string(want), func() bool { return len(c.results) > 0 })
	result := c.results[0]
	if c.results = c.results[1:]; result.Code != want {
		c.w.t.Fatalf("got %+v, want %s", result, want)
	}
	return result
}

// ask makes a request, and checks its code.
func ask[T any](c *client, m *network.Message[T], message T, want messages.Code) messages.Result {
	c.w.t.Helper()
	c.heard = nil
	m.Send(message)
	return c.next(want)
}

// expect checks the stage, and what has come since the last request. The room
// list may come at any time, so it is left out.
func (c *client) expect(stage messages.Stage, heard string) {
	c.w.t.Helper()
	got := strings.Join(slices.DeleteFunc(slices.Clone(c.heard), func(name string) bool { return name == "RoomList" }), " ")
	if c.stage.Stage != stage || got != heard {
		c.w.t.Fatalf("at %q after %q; want %q after %q", c.stage.Stage, got, stage, heard)
	}
}

// enter brings a new player to the lobby.
func (w *world) enter(to place, name string) *client {
	w.t.Helper()
	c := w.connect(to)
	ask(c, c.Register, messages.Register{Name: name, Password: password}, messages.OK)
	ask(c, c.CreateCharacter, messages.CreateCharacter{Nickname: name}, messages.OK)
	ask(c, c.SelectCharacter, messages.SelectCharacter{CharacterID: c.info.CharacterID}, messages.OK)
	return c
}

// play brings a new player to a room of its own.
func (w *world) play(to place, name string) *client {
	w.t.Helper()
	c := w.enter(to, name)
	ask(c, c.CreateRoom, messages.CreateRoom{Name: name}, messages.OK)
	return c
}

// earn has the server hear, as from the arena, that a player's cash has changed.
func (s server) earn(c *client, cash int32) {
	stats := statsOf(c.info)
	stats.Cash = cash
	s.changed(c.Net.Me(), stats)
}

// skip runs a server's ticks for some seconds, without waiting.
func (s server) skip(t *testing.T, seconds int) {
	t.Helper()
	must(t, s.App.RunFrames(60*seconds))
}
