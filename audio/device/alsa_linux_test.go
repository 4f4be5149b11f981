//go:build cgo

package device_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/audio"
	"github.com/carina-engine/carina/audio/device"
	"github.com/carina-engine/carina/internal/format/wav"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// oto opens its device once a process, so each test runs its game in another.
const gameVariable = "CARINA_TEST_GAME"

func TestMain(m *testing.M) {
	dir := os.Getenv(gameVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	if err := play(dir); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// play sounds a tone to the right of the listener until standard input ends.
// While the file "closed" exists, the audio service does not.
func play(dir string) error {
	a := app.New()
	if err := errors.Join(a.Use(&scene.Plugin{}, &audio.Plugin{}, &device.Plugin{}), a.Assets.AssignDir("home", dir)); err != nil {
		return err
	}
	a.World.Spawn(scene.At(2, 0, 0), audio.Sound{Source: "tone.wav", Spatial: true, Loop: true, Playing: true})
	a.OnFrame("service", func(systems.Tick) {
		const server = "/sys/servers/audio"
		if _, err := os.Stat(filepath.Join(dir, "closed")); err != nil {
			_, err = a.Registry.Create("AudioServer", server, nil)
			a.Fail(err)
		} else if e, ok := a.Registry.Lookup(server); ok {
			a.Fail(a.Registry.Destroy(e))
		}
	})
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		cancel()
	}()
	return errors.Join(a.Run(ctx, 60), a.RunFrames(3), a.Err(), a.Close())
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pipeConfig(path string) string {
	return fmt.Sprintf("pcm.!default { type file; file %q; format raw; slave.pcm { type null } }", path)
}

func writeFiles(t testing.TB, dir, config string) {
	t.Helper()
	tone := make([]float32, 44_100)
	for i := range tone {
		tone[i] = float32(0.8 * math.Sin(2*math.Pi*440*float64(i)/44_100))
	}
	file, err := os.Create(filepath.Join(dir, "tone.wav"))
	must(t, err)
	w, err := wav.NewWriter(file, 44_100, 1)
	must(t, err)
	must(t, errors.Join(w.Write(tone), file.Close(), os.WriteFile(filepath.Join(dir, "alsa.conf"), []byte(config), 0o600)))
}

// start runs the game with ALSA's whole configuration replaced. finish ends it,
// expects success and returns its log.
func start(t *testing.T, dir, config string) (finish func() string) {
	t.Helper()
	writeFiles(t, dir, config)
	self, err := os.Executable()
	must(t, err)
	log, err := os.Create(filepath.Join(dir, "log"))
	must(t, err)
	game := exec.CommandContext(t.Context(), self)
	game.Env = append(os.Environ(), gameVariable+"="+dir, "ALSA_CONFIG_PATH="+filepath.Join(dir, "alsa.conf"))
	game.Stderr = log
	stdin, err := game.StdinPipe()
	must(t, err)
	must(t, game.Start())
	return func() string {
		if err := errors.Join(stdin.Close(), game.Wait(), log.Close()); err != nil {
			t.Fatalf("%v: %s", err, readLog(t, dir))
		}
		return readLog(t, dir)
	}
}

func readLog(t *testing.T, dir string) string {
	t.Helper()
	log, err := os.ReadFile(filepath.Join(dir, "log"))
	must(t, err)
	return string(log)
}

func TestMissingDeviceIsOneWarning(t *testing.T) {
	dir := t.TempDir()
	finish := start(t, dir, "")
	for deadline := time.Now().Add(time.Minute); readLog(t, dir) == "" && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	log := finish()
	if strings.Count(log, "\n") != 1 || !strings.HasPrefix(log, "warning: ") || !strings.Contains(log, "sound device") {
		t.Errorf("the log has %q", log)
	}
}

func TestToneComesOutOfTheDevice(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays in real time")
	}
	dir := t.TempDir()
	path := filepath.Join(dir, "speaker")
	must(t, syscall.Mkfifo(path, 0o600))
	speaker, err := os.OpenFile(path, os.O_RDWR, 0) // which waits for no writer
	must(t, err)
	defer speaker.Close()
	must(t, speaker.SetReadDeadline(time.Now().Add(time.Minute)))
	finish := start(t, dir, pipeConfig(path))

	// A block of 25 ms holds 11 whole waves. A busy machine may leave gaps, so
	// this listens until it has heard enough pure blocks.
	block := make([]float32, 2*audio.Rate/40)
	hear := func(what string, count int, is func([]float32) bool) {
		for pure, blocks := 0, 0; pure < count; blocks++ {
			if blocks == 1200 {
				t.Fatalf("only %d blocks of %d held %s; the log has %q", pure, blocks, what, finish())
			}
			time.Sleep(25 * time.Millisecond)
			must(t, binary.Read(speaker, binary.LittleEndian, block))
			if is(block) {
				pure++
			}
		}
	}
	hear("the tone", 20, isTone)
	// oto has one context a process, which must serve each new service.
	for range 2 {
		must(t, os.WriteFile(filepath.Join(dir, "closed"), nil, 0o600))
		hear("silence", 10, func(block []float32) bool { return slices.Min(block) == 0 && slices.Max(block) == 0 })
		must(t, os.Remove(filepath.Join(dir, "closed")))
		hear("the tone again", 5, isTone)
	}
	if log := finish(); log != "" {
		t.Errorf("the log has %q", log)
	}
}

// isTone reports whether the left is silent and the right is 440 Hz at 0.4, in
// any phase.
func isTone(block []float32) bool {
	const omega = 2 * math.Pi * 440 / audio.Rate
	var re, im float64
	for i := range len(block) / 2 {
		re += float64(block[2*i+1]) * math.Cos(omega*float64(i))
		im += float64(block[2*i+1]) * math.Sin(omega*float64(i))
	}
	phase := math.Atan2(im, re)
	for i := range len(block) / 2 {
		if math.Abs(float64(block[2*i])) > 1e-4 || math.Abs(float64(block[2*i+1])-0.4*math.Cos(omega*float64(i)-phase)) > 1e-3 {
			return false
		}
	}
	return true
}
