package dedicated_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/dedicated"
	"github.com/carina-engine/carina/systems"
)

const childVariable = "DEDICATED_TEST_CHILD"

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) == "" {
		m.Run()
	} else if serve() != nil {
		os.Exit(1)
	}
}

// serve is the server's process. A line on its input makes a tick hang until the
// next line. Saving a player who was there at the stop waits for a line too.
func serve() error {
	a, net := app.New(), &network.Plugin{Game: "keep"}
	service := &dedicated.Service{Monitor: ":0", Stall: 200 * time.Millisecond, Drain: time.Minute}
	if err := a.Use(net, service); err != nil {
		return err
	}
	gold := prometheus.NewGauge(prometheus.GaugeOpts{Name: "keep_gold"})
	service.Metrics().MustRegister(gold)
	gold.Set(42)

	lines := make(chan string)
	go func() {
		for in := bufio.NewScanner(os.Stdin); in.Scan(); {
			lines <- in.Text()
		}
		os.Exit(3) // the test has gone
	}()
	a.OnTick("hang", func(systems.Tick) {
		if len(net.Players()) > 0 {
			select {
			case <-lines:
				<-lines
			default:
			}
		}
	})
	net.OnLeft(func(_ network.PlayerID, why network.Reason) {
		if why.Cause == network.Stopped {
			network.Go(net, func(context.Context) (string, error) { return <-lines, nil }, func(string, error) { a.Log.Info("saved") })
		}
	})
	a.OnOpen(func() error { return net.Listen(":0", network.ServerOptions{}) })
	return service.Run(context.Background())
}

type process struct {
	*testing.T
	cmd     *exec.Cmd
	input   io.Writer
	log     *bufio.Scanner
	monitor string
	serving map[string]any
	clients []*app.App
}

func start(t *testing.T) *process {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send SIGTERM")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	p := &process{T: t, cmd: exec.CommandContext(ctx, os.Args[0])}
	p.cmd.Env = append(os.Environ(), childVariable+"=1")
	input, err1 := p.cmd.StdinPipe()
	log, err2 := p.cmd.StderrPipe()
	p.must(errors.Join(err1, err2, p.cmd.Start()))
	t.Cleanup(func() {
		cancel()
		_ = p.cmd.Wait()
	})
	p.input, p.log = input, bufio.NewScanner(log)
	p.monitor = "http://" + p.logged("monitoring")["address"].(string)
	p.serving = p.logged("serving")
	return p
}

func (p *process) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// logged reads the log up to a message. Every line must be JSON.
func (p *process) logged(message string) map[string]any {
	p.Helper()
	for p.log.Scan() {
		var line map[string]any
		if err := json.Unmarshal(p.log.Bytes(), &line); err != nil {
			p.Fatalf("the log has %q", p.log.Text())
		}
		if line["msg"] == message {
			return line
		}
	}
	p.Fatalf("the log ended without %q", message)
	return nil
}

func (p *process) line() {
	_, err := fmt.Fprintln(p.input)
	p.must(err)
}

func (p *process) until(what string, done func() bool) {
	p.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("gave up waiting for %s", what)
		}
		for _, a := range p.clients {
			p.must(a.RunFrames(1))
		}
	}
}

func (p *process) answers(path string, status int, words ...string) {
	p.Helper()
	p.until(fmt.Sprint(path, " ", status, words), func() bool {
		response, err := http.Get(p.monitor + path)
		p.must(err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		p.must(err)
		for _, word := range words {
			if !bytes.Contains(body, []byte(word)) {
				return false
			}
		}
		return response.StatusCode == status
	})
}

func (p *process) connect(game string) *network.Plugin {
	a, net := app.New(), &network.Plugin{Game: game}
	a.Log = slog.New(slog.DiscardHandler)
	p.must(a.Use(net))
	p.Cleanup(func() { _ = a.Close() })
	p.must(net.Connect(p.serving["address"].(string), network.ClientOptions{Fingerprint: p.serving["fingerprint"].(string)}))
	p.clients = append(p.clients, a)
	p.until("an answer", func() bool { return net.State() != network.Connecting })
	return net
}

func TestAProcessFromStartToSIGTERM(t *testing.T) {
	p := start(t)
	if !strings.HasPrefix(p.monitor, "http://127.0.0.1:") {
		t.Fatalf("the monitor is at %s", p.monitor)
	}
	p.answers("/healthz", http.StatusOK, "ok")
	p.answers("/other", http.StatusNotFound)

	p.connect("another")
	p.connect("keep").Disconnect()
	var heard []network.Reason
	p.connect("keep").OnDisconnected(func(why network.Reason) { heard = append(heard, why) })
	p.answers("/metrics", http.StatusOK, "\ncarina_players 1\n", "\ncarina_players_joined_total 2\n",
		`carina_players_left_total{cause="closed"} 1`, `carina_players_left_total{cause="violation"} 0`,
		"\ncarina_connections_refused_total 1\n", "\ncarina_tick_seconds_count ", "\ncarina_sent_bytes_total ", "\nkeep_gold 42\n", "\ngo_goroutines ")

	p.line()
	p.answers("/healthz", http.StatusServiceUnavailable, "no tick for")
	p.line()
	p.answers("/healthz", http.StatusOK)

	p.must(p.cmd.Process.Signal(syscall.SIGTERM))
	if line := p.logged("stopping"); line["players"] != 1.0 || !strings.Contains(line["reason"].(string), "terminated") {
		t.Errorf("the log has %v", line)
	}
	p.answers("/healthz", http.StatusServiceUnavailable, "stopping")
	p.until("the client to hear", func() bool { return len(heard) > 0 })
	if heard[0].Cause != network.Stopped {
		t.Errorf("the client heard %v", heard)
	}
	p.line()
	p.logged("saved")
	p.logged("stopped")
	p.must(p.cmd.Wait())
}

func TestASecondSignalEndsAServerThatHangs(t *testing.T) {
	p := start(t)
	p.connect("keep")
	p.logged("a player joined")
	p.must(p.cmd.Process.Signal(syscall.SIGTERM))
	p.answers("/healthz", http.StatusServiceUnavailable, "stopping")
	go func() { // the check may fail a moment before the signal is handed back
		for p.cmd.Process.Signal(syscall.SIGTERM) == nil {
			time.Sleep(10 * time.Millisecond)
		}
	}()
	if err := p.cmd.Wait(); err == nil || !strings.Contains(err.Error(), "terminated") {
		t.Errorf("the process ended with %v", err)
	}
}

func TestFailuresAreLoggedAndCloseTheApp(t *testing.T) {
	for words, spoil := range map[string]func(*app.App, *network.Plugin, *dedicated.Service){
		"a host and a port": func(_ *app.App, _ *network.Plugin, s *dedicated.Service) { s.Monitor = "9100" },
		"no database": func(a *app.App, _ *network.Plugin, _ *dedicated.Service) {
			a.OnOpen(func() error { return errors.New("no database") })
		},
		"out of coins": func(a *app.App, _ *network.Plugin, _ *dedicated.Service) {
			a.OnTick("bug", func(systems.Tick) { panic("out of coins") })
		},
		"still at work": func(a *app.App, net *network.Plugin, s *dedicated.Service) {
			s.Drain = time.Millisecond
			closing := make(chan int)
			a.OnClose(func() { close(closing) })
			a.OnTick("save", func(systems.Tick) {
				network.Go(net, func(context.Context) (int, error) { return <-closing, nil }, func(int, error) {})
				a.Quit()
			})
		},
	} {
		var log bytes.Buffer
		a, net, service := app.New(), new(network.Plugin), &dedicated.Service{Log: slog.New(slog.NewJSONHandler(&log, nil))}
		if err := a.Use(net, service); err != nil {
			t.Fatal(err)
		}
		spoil(a, net, service)
		if err := service.Run(t.Context()); err == nil || !strings.Contains(err.Error(), words) || !strings.Contains(log.String(), words) {
			t.Errorf("want %q, got %v and the log %s", words, err, &log)
		}
		if a.Open() == nil {
			t.Errorf("%s: the App is still open", words)
		}
	}
}
