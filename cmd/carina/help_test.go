package main

import (
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	manual, err := os.ReadFile("../../docs/command-line.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range rootCommand().Commands() {
		name := "carina " + c.Name()
		for _, args := range [][]string{{c.Name(), "--help"}, {"help", c.Name()}} {
			status, out, log := command(args...)
			if _, examples, _ := strings.Cut(out, "Examples:"); status != 0 || c.Short == "" || c.Long == "" || !strings.Contains(examples, name) {
				t.Errorf("carina %v gives status %d and no description or example: %s%s", args, status, out, log)
			}
		}
		if !strings.Contains(string(manual), "| `"+name) {
			t.Errorf("docs/command-line.md does not list %s", name)
		}
	}
}

func TestVersionIsTheSameBothWays(t *testing.T) {
	_, asFlag, _ := command("--version")
	if status, out, _ := command("version"); status != 0 || out != asFlag || !strings.Contains(out, runtime.GOOS+"/"+runtime.GOARCH+" "+runtime.Version()) {
		t.Errorf("status %d: %q and %q", status, out, asFlag)
	}
}
