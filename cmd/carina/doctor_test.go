//go:build cgo && linux

package main

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestDoctorNamesWhatABareMachineLacks(t *testing.T) {
	folder(t, "bin/go", "#!/bin/sh\necho go1.19.8\n", "bin/ffmpeg", "#!/bin/sh\necho ffmpeg version 9.9 Copyright\n", "bin/ffprobe", "#!/bin/sh\n", "no-devices.conf", "")
	here, _ := os.Getwd()
	for _, program := range []string{"go", "ffmpeg", "ffprobe"} {
		if err := os.Chmod(filepath.Join("bin", program), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for name, value := range map[string]string{
		"CARINA_TEST_AS_COMMAND": "1", "PATH": filepath.Join(here, "bin"), "DISPLAY": "", "XDG_CACHE_HOME": here,
		"ALSA_CONFIG_PATH": filepath.Join(here, "no-devices.conf"), "__EGL_VENDOR_LIBRARY_DIRS": filepath.Join(here, "bin"),
	} {
		t.Setenv(name, value)
	}
	status, out, log := command("doctor", "--json", "--timeout", "5m")
	var report struct {
		Carina buildFacts
		Checks []finding
	}
	if err := json.Unmarshal([]byte(out), &report); status != 0 || err != nil || report.Carina.Go != runtime.Version() {
		t.Fatalf("status %d: %v: %s%s", status, err, out, log)
	}
	want := map[string]string{
		"system": "+threads", "window": "-no display", "offscreen": "-EGL", "sound": "-ALSA", "ffmpeg": "+ffmpeg version 9.9",
		"go": "-go1.19.8 is too old", "c": "-not in PATH", "mingw": "-not in PATH",
	}
	for _, f := range report.Checks {
		if expected, ok := want[f.Name]; ok && (f.OK != (expected[0] == '+') || !strings.Contains(f.Detail, expected[1:])) || f.OK != (f.Fix == "") {
			t.Errorf("got %+v, want %q", f, expected)
		}
		delete(want, f.Name)
	}
	if text := doctorsReport(report.Checks); len(want) > 0 || !strings.Contains(text, "Fix: install Go 1.26") {
		t.Errorf("%v are not checked, or no fix is given:\n%s", want, text)
	}
}

func TestDoctorOutlivesACheckThatCrashesOrHangs(t *testing.T) {
	for script, want := range map[string]string{
		"echo 'SIGSEGV: in a driver' >&2; exit 2": "crashed: SIGSEGV: in a driver",
		"kill -KILL $$":  "crashed: signal: killed",
		"exec sleep 600": "no answer",
		"echo chatter; echo '" + findingMark + `{"ok":true,"detail":"fine"}'; echo more; exit 3`: "fine",
	} {
		limit := time.Hour
		if want == "no answer" {
			limit = 20 * time.Millisecond
		}
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		if f := await(ctx, exec.CommandContext(ctx, "sh", "-c", script)); !strings.Contains(f.Detail, want) || f.OK != (want == "fine") {
			t.Errorf("%s: got %+v, want %q", script, f, want)
		}
		cancel()
	}
}
