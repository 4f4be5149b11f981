package main

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/carina-engine/carina/audio"
	"github.com/carina-engine/carina/internal/testenv"
)

func TestInspectSounds(t *testing.T) {
	inspect := func(args ...string) ([]byte, error) {
		var out bytes.Buffer
		c := inspectCommand()
		c.SetOut(&out)
		c.SetErr(&out)
		c.SetArgs(args)
		err := c.Execute()
		return out.Bytes(), err
	}
	const fixtures = "../../internal/format/sound/testdata/"
	if out, err := inspect(fixtures + "stereo.ogg"); err != nil || !bytes.Contains(out, []byte("loop      frames 100 to 2100")) {
		t.Errorf("got %s, %v", out, err)
	}
	if _, err := inspect(fixtures + "opus.ogg"); err == nil || !strings.Contains(err.Error(), "opus.ogg: the Ogg file holds Opus") {
		t.Errorf("got %v, want the file and the cause", err)
	}
	var expected map[string]audio.Info
	text, err := os.ReadFile(testenv.Shared(t, "audio/expected.json"))
	if err == nil {
		err = json.Unmarshal(text, &expected)
	}
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range expected {
		if testing.Short() && hasExtension(name, ".mp3") {
			continue
		}
		var got audio.Info
		out, err := inspect(testenv.Shared(t, "audio/"+name), "--json")
		if err != nil || json.Unmarshal(out, &got) != nil || got.Rate != want.Rate || got.Channels != want.Channels ||
			got.Frames != want.Frames || math.Abs(got.RMS/want.RMS-1) > 0.001 {
			t.Errorf("%s: got %s, %v; want %+v", name, out, err, want)
		}
	}
}
