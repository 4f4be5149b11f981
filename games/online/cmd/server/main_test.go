//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/games/online/arena"
	"github.com/carina-engine/carina/games/online/messages"
	"github.com/carina-engine/carina/games/online/store/storetest"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/playtest"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

const password = "correct horse"

var databases storetest.Databases

// TestMain lets the test's binary be the server too, which saves a build.
func TestMain(m *testing.M) {
	if os.Getenv("ONLINE_TEST_SERVER") != "" {
		go func() { // it ends with the tests, however they end
			_, _ = io.Copy(io.Discard, os.Stdin)
			os.Exit(3)
		}()
		main()
		return
	}
	status := m.Run()
	if err := databases.Close(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func command(t *testing.T, source string, args ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], append([]string{"--listen", "127.0.0.1:0", "--data", t.TempDir()}, args...)...)
	cmd.Env = append(os.Environ(), "ONLINE_TEST_SERVER=1", "ONLINE_DATABASE="+source)
	_, err := cmd.StdinPipe()
	must(t, err)
	return cmd
}

type process struct {
	*exec.Cmd
	address, fingerprint, monitor string
	quiet                         chan struct{} // closed when its log ends
}

// launch starts a server, and checks that its log is JSON without errors.
func launch(t *testing.T, source string, args ...string) *process {
	t.Helper()
	p := &process{Cmd: command(t, source, args...), quiet: make(chan struct{})}
	log, err := p.StderrPipe()
	must(t, err)
	must(t, p.Start())
	t.Cleanup(func() { _ = p.stop(syscall.SIGKILL) })
	serving := make(chan struct{})
	go func() {
		defer close(p.quiet)
		for lines := bufio.NewScanner(log); lines.Scan(); {
			var entry struct{ Level, Msg, Address, Fingerprint string }
			switch err := json.Unmarshal(lines.Bytes(), &entry); {
			case err != nil || entry.Level == "ERROR":
				t.Errorf("the server logged %s", lines.Text())
			case entry.Msg == "monitoring":
				p.monitor = entry.Address
			case entry.Msg == "serving":
				p.address, p.fingerprint = entry.Address, entry.Fingerprint
				close(serving)
			}
		}
	}()
	select {
	case <-serving:
	case <-p.quiet:
		t.Fatal("the server did not start")
	}
	return p
}

func (p *process) stop(signal syscall.Signal) error {
	if err := p.Process.Signal(signal); err != nil {
		return err
	}
	<-p.quiet
	return p.Wait()
}

// client makes its requests one after another, as each is answered.
type client struct {
	*playtest.End
	*messages.Set
	todo   []func()
	busy   bool
	input  arena.Input
	info   messages.CharacterInfo
	listed []messages.CharacterInfo
	// acked is the last that the server said of each character.
	acked map[int64]messages.CharacterInfo
}

func connect(t *testing.T, s *playtest.Session, p *process) *client {
	c := &client{acked: map[int64]messages.CharacterInfo{}}
	c.End = s.Add(func(e *playtest.End) error {
		e.Net.Game, e.Net.Version = messages.Game, messages.Version
		if err := e.Use(&scene.Plugin{}, &physics.Plugin{}, e.Net); err != nil {
			return err
		}
		c.Set = messages.Define(e.Net)
		_, err := arena.Open(e.App, e.Net, func(ecs.Entity) arena.Input { return c.input })
		return err
	})
	c.CharacterInfo.On(func(_ network.PlayerID, m messages.CharacterInfo) {
		if c.info = m; m.SuiModel {
			c.acked[m.CharacterID] = m
		}
	})
	c.CharacterList.On(func(_ network.PlayerID, m messages.CharacterList) { c.listed = m.Characters })
	c.Result.On(func(_ network.PlayerID, m messages.Result) {
		if m.Code != messages.OK {
			t.Errorf("a request gave %+v", m)
		}
		c.busy = false
		c.then()
	})
	must(t, c.Net.Connect(p.address, network.ClientOptions{Fingerprint: p.fingerprint, NoReconnect: true}))
	return c
}

func (c *client) then(requests ...func()) {
	if c.todo = append(c.todo, requests...); !c.busy && len(c.todo) > 0 {
		next := c.todo[0]
		c.busy, c.todo = true, c.todo[1:]
		next()
	}
}

func (c *client) register(name string) {
	c.then(func() { c.Register.Send(messages.Register{Name: name, Password: password}) })
}

func (c *client) create(nickname string) {
	c.then(func() { c.CreateCharacter.Send(messages.CreateCharacter{Nickname: nickname}) })
}

func (c *client) play(name string) {
	c.register(name)
	c.create(name)
	c.then(
		func() { c.SelectCharacter.Send(messages.SelectCharacter{CharacterID: c.info.CharacterID}) },
		func() { c.CreateRoom.Send(messages.CreateRoom{Name: name}) })
}

// One player takes a coin and keeps changing tools while others create
// characters. The server is killed as soon as it acknowledges a change.
func TestKillLosesNoAcknowledgedChange(t *testing.T) {
	t.Parallel()
	databases.Each(t, func(t *testing.T, source string) {
		t.Parallel()
		s, p := playtest.Loopback(t), launch(t, source)
		clients := map[string]*client{"player": connect(t, s, p), "maker0": connect(t, s, p), "maker1": connect(t, s, p)}
		player, changes, killed := clients["player"], 0, false
		for name, c := range clients {
			if c != player {
				c.register(name)
			}
		}
		s.Until("the registrations", func() bool { return !clients["maker0"].busy && !clients["maker1"].busy })
		player.play("player")
		s.Until("the player to play", func() bool { return !player.busy })

		cash := player.info.Cash
		player.input.Move.Y = -1 // a coin lies straight ahead
		s.Until("a coin", func() bool { return player.info.Cash > cash })

		player.input = arena.Input{Take: true, Tool: 1}
		player.CharacterInfo.On(func(_ network.PlayerID, m messages.CharacterInfo) {
			if killed || m.CurTool != int32(player.input.Tool) {
				return
			}
			// An odd count leaves the tool that a new character does not have.
			if changes++; changes >= 5 && changes%2 == 1 && len(clients["maker0"].acked) > 0 {
				killed = true
				if err := p.stop(syscall.SIGKILL); err == nil || !strings.Contains(err.Error(), "killed") {
					t.Errorf("the server ended with %v", err)
				}
				return
			}
			player.input.Tool = 1 - player.input.Tool
			for name, c := range clients {
				if c != player && changes >= 3 && changes < 3+messages.MaxCharacters/2 {
					c.create(fmt.Sprint(name, " a", changes))
					c.create(fmt.Sprint(name, " b", changes))
				}
			}
		})
		s.Until("the kill", func() bool { return killed })
		s.Step(5) // for what was on its way

		p = launch(t, source)
		for name, before := range clients {
			c := connect(t, s, p)
			c.then(func() { c.Login.Send(messages.Login{Name: name, Password: password}) })
			s.Until("a login", func() bool { return !c.busy })
			for _, acked := range before.acked {
				if !slices.ContainsFunc(c.listed, func(m messages.CharacterInfo) bool {
					// A further coin may have been committed, and not yet acknowledged.
					return m.CharacterID == acked.CharacterID && m.Nickname == acked.Nickname && m.CurTool == acked.CurTool && m.Cash >= acked.Cash
				}) {
					t.Errorf("%+v was acknowledged, but %s has %+v", acked, name, c.listed)
				}
			}
		}
	})
}

func TestMonitorAndCleanStop(t *testing.T) {
	t.Parallel()
	s, p := playtest.Loopback(t), launch(t, "", "--monitor", "127.0.0.1:0")
	c := connect(t, s, p)
	var why network.Reason
	c.Net.OnDisconnected(func(r network.Reason) { why = r })
	c.play("ada")
	s.Until("play", func() bool { return !c.busy })
	for path, want := range map[string]string{"/healthz": "ok\n", "/metrics": "\nonline_database_up 1\n"} {
		s.Until(path+" to say "+want, func() bool {
			response, err := http.Get("http://" + p.monitor + path)
			must(t, err)
			defer response.Body.Close()
			body, err := io.ReadAll(response.Body)
			return err == nil && strings.Contains(string(body), want)
		})
	}
	must(t, p.stop(syscall.SIGTERM))
	s.Until("the client to hear", func() bool { return c.Net.State() == network.Offline })
	if why.Cause != network.Stopped {
		t.Errorf("the client heard %v", why)
	}
}

func TestWrongCalls(t *testing.T) {
	t.Parallel()
	text := filepath.Join(t.TempDir(), "notes.txt")
	must(t, os.WriteFile(text, []byte(strings.Repeat("no database\n", 100)), 0o600))
	for _, c := range []struct {
		arg, want string
		status    int
	}{
		{"--help", "--database URL", 0},
		{"--port=1", "unknown flag: --port", 2},
		{"--cert=a.pem", "--cert and --key go together", 2},
		{"--key=a.pem", "--cert and --key go together", 2},
		{"--max-players=-1", "--max-players is at least 1", 2},
		{"online.db", "only flags", 2},
		{"--database=" + text, "file is not a database", 1},
	} {
		cmd := command(t, "", c.arg)
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != c.status || !strings.Contains(string(out), c.want) {
			t.Errorf("%s gave %v and %s; want status %d and %q", c.arg, cmd.ProcessState, out, c.status, c.want)
		}
	}
}
