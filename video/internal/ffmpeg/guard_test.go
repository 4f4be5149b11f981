package ffmpeg

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestAListInDisguiseOpensNothing(t *testing.T) {
	found, dir := tools(t), t.TempDir()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	var calls atomic.Int32
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			calls.Add(1)
			conn.Close()
		}
	}()
	film, err := os.ReadFile(example)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "other.webm"), film, 0o600))
	for name, c := range map[string][2]string{
		"list.mp4":  {"ffconcat version 1.0\nfile other.webm\nduration 3\n", "is not a film"},
		"list.m3u8": {"#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\nhttp://" + listener.Addr().String() + "/a.ts\n#EXT-X-ENDLIST\n", "is not a film"},
		"text.mp4":  {"no film", "moov atom not found"},
	} {
		path := filepath.Join(dir, name)
		must(t, os.WriteFile(path, []byte(c[0]), 0o600))
		if _, err := found.Probe(t.Context(), path); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	// The file may be swapped after the probe.
	swapped := exampleAt(t, filepath.Join(dir, "list.mp4"))
	if pixels, err := watch(t, swapped, 0)(0); pixels != nil || err == nil || !strings.Contains(err.Error(), "is not a film") {
		t.Errorf("got %d bytes and %v", len(pixels), err)
	}
	if calls.Load() != 0 {
		t.Error("the listener was called")
	}
}

// mock returns a film of one pixel whose ffmpeg is a shell script.
func mock(t *testing.T, script string) *Film {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the mock is a shell script")
	}
	found, _ := Find()
	found.FFmpeg = filepath.Join(t.TempDir(), "ffmpeg")
	must(t, os.WriteFile(found.FFmpeg, []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	t.Cleanup(found.Wait)
	return &Film{Width: 1, Height: 1, Duration: 100, tools: found}
}

const onePicture = "echo 'frame:0 pts:0 pts_time:0' >&2; printf abcd; "

func TestAStalledOrDyingProgramIsAnError(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for programs that stall")
	}
	for script, want := range map[string]string{
		"exec sleep 60":                "ffmpeg gave nothing for 200ms",
		"exec >&- 2>&-; exec sleep 60": "ffmpeg gave nothing for 200ms",
		onePicture + "kill -9 $$":      "ffmpeg ended unexpectedly: signal: killed",
	} {
		f := mock(t, script)
		if strings.Contains(want, "nothing") {
			f.tools.Patience = 200 * time.Millisecond
		}
		if _, err := watch(t, f, 0)(1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("pictures of %s: got %v", script, err)
		}
		if _, err := f.Sound(t.Context(), nil).Read(make([]float32, 64)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("sound of %s: got %v", script, err)
		}
	}
}

func TestTakeNeverWaits(t *testing.T) {
	ps := mock(t, "exec sleep 60").Pictures()
	defer ps.Close()
	ps.Seek(t.Context(), 0, false)
	if p, ready, err := ps.Take(0, 1); p != nil || ready || err != nil {
		t.Errorf("got %v, %v, %v", p, ready, err)
	}
}

func TestLatePicturesAreDroppedInTheSameBuffers(t *testing.T) {
	f := mock(t, `i=0; while [ $i -lt 500 ]; do echo "frame:$i pts:${i}00000 pts_time:0" >&2; printf %04d $i; i=$((i+1)); done`)
	at, used := watch(t, f, 0), map[*byte]bool{}
	for n := 0; n < 500; n += 1 + n%23 {
		pixels, err := at(float64(n)/10 + 0.05)
		if used[&pixels[0]] = true; err != nil || string(pixels) != fmt.Sprintf("%04d", n) {
			t.Fatalf("picture %s for %d: %v", pixels, n, err)
		}
	}
	if len(used) > buffers {
		t.Errorf("%d buffers", len(used))
	}
}

func TestASlowDecoderSkipsAhead(t *testing.T) {
	f := mock(t, `case "$*" in *"-ss "*) echo 'frame:0 pts:50000000 pts_time:50' >&2; printf late; exit;; esac
		while :; do `+onePicture+`sleep 0.02; done`)
	f.tools.Patience = time.Second
	ps := f.Pictures()
	defer ps.Close()
	ps.Seek(t.Context(), 0, false)
	for deadline := time.Now().Add(20 * time.Second); ; {
		if time.Now().After(deadline) {
			t.Fatal("it never skipped")
		}
		p, _, err := ps.Take(50, 1)
		if must(t, err); p != nil && string(p.Pixels) == "late" {
			return
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// The test runs itself as a game, and kills that. The decoder writes nothing, so no broken pipe helps.
func TestADecoderDiesWithItsGame(t *testing.T) {
	if program := os.Getenv("CARINA_TEST_DECODER"); program != "" {
		found, _ := Find()
		p, err := found.start(t.Context(), program, "", nil)
		must(t, err)
		pid, _ := bufio.NewReader(p).ReadString('\n')
		fmt.Print(pid)
		time.Sleep(time.Minute)
	}
	if runtime.GOOS != "linux" {
		t.Skip("it reads /proc")
	}
	game := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	game.Env = append(os.Environ(), "CARINA_TEST_DECODER="+mock(t, "echo $$; exec sleep 60").tools.FFmpeg)
	out, err := game.StdoutPipe()
	must(t, err)
	must(t, game.Start())
	pid, _ := bufio.NewReader(out).ReadString('\n')
	alive := func() bool {
		stat, err := os.ReadFile("/proc/" + strings.TrimSpace(pid) + "/stat")
		return err == nil && !strings.Contains(string(stat), ") Z")
	}
	was := alive()
	must(t, game.Process.Kill())
	_ = game.Wait()
	for deadline := time.Now().Add(20 * time.Second); alive() && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	if !was || alive() {
		t.Errorf("process %s ran: %v, and runs: %v", pid, was, alive())
	}
}
