package cli

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
)

const wholeManifest = `version = 1
id = "keep"
title = "Le Château"
entry = "start.ts"

[window]
width = 800
height = 600

[assigns]
art = "../art"

[input]
fire = "space"
left = ["a", "left"]
`

func TestOrdinaryVariationsOfAManifestReadAlike(t *testing.T) {
	want := Manifest{
		ID: "keep", Title: "Le Château", Entry: "start.ts",
		Assigns: map[string]string{"art": "../art"},
	}
	want.Window.Width, want.Window.Height = 800, 600
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(wholeManifest)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{wholeManifest, "\uFEFF" + wholeManifest, strings.ReplaceAll(wholeManifest, "\n", " \r\n"), strings.TrimSpace(wholeManifest), wide} {
		got, err := parseManifest("game.toml", []byte(text))
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(Manifest{}), cmpopts.IgnoreFields(Manifest{}, "file", "source")); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", text, err, diff)
		}
	}
}

func FuzzManifest(f *testing.F) {
	f.Add([]byte(wholeManifest))
	f.Add([]byte("window = { width = 1.5 }\n[[input]]\n'a b'.c = [[1], {}]"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := parseManifest("game.toml", data); err != nil && !strings.HasPrefix(err.Error(), "game.toml") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}

func TestARefusedRenderPathNamesItsLine(t *testing.T) {
	m, err := parseManifest("game.toml", []byte("[render]\npath = \"cheep\"\n"))
	if err == nil {
		err = m.ChooseRenderPath(errors.New)
	}
	if err == nil || err.Error() != "game.toml:2: render.path: cheep" {
		t.Errorf("got %v", err)
	}
}

func TestTheConsoleIsOnUnlessItIsTurnedOff(t *testing.T) {
	for text, off := range map[string]bool{"": false, "console = true": false, "console = false": true} {
		if m, err := parseManifest("game.toml", []byte(text)); err != nil || m.NoConsole != off {
			t.Errorf("%q: NoConsole is %v, with the error %v", text, m.NoConsole, err)
		}
	}
}
