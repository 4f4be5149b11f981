package cmdline

import (
	"os"
	"path/filepath"
	"strings"
)

// These are the terminal's limits too, since the two share a file.
const (
	keptCommands   = 1000
	longestCommand = 4095 // bytes
)

// A history is the lines that were entered, oldest first.
type history struct {
	file  string
	lines []string
	back  int    // how many lines the arrows have gone up
	draft string // what was being typed when they started
}

func (h *history) load(file string) {
	h.file = file
	data, err := os.ReadFile(file)
	if err != nil {
		return // there is none yet
	}
	h.lines = nil
	for line := range strings.Lines(string(data)) {
		h.remember(strings.TrimRight(line, "\r\n"))
	}
}

func (h *history) remember(line string) {
	if n := len(h.lines); strings.TrimSpace(line) != "" && len(line) <= longestCommand && (n == 0 || h.lines[n-1] != line) {
		h.lines = append(h.lines[max(n+1-keptCommands, 0):], line)
	}
}

// add keeps a line, after those that other consoles have saved meanwhile. A file that fails is not tried again.
func (h *history) add(line string) (err error) {
	h.load(h.file)
	h.remember(line)
	if h.back = 0; h.file == "" {
		return nil
	}
	if err = os.MkdirAll(filepath.Dir(h.file), 0o700); err == nil {
		err = os.WriteFile(h.file, []byte(strings.Join(h.lines, "\n")+"\n"), 0o600)
	}
	if err != nil {
		h.file = ""
	}
	return err
}

// step goes up by so many lines from one that is being shown, and returns what to show.
func (h *history) step(up int, shown string) string {
	if h.back == 0 {
		h.draft = shown
	}
	if h.back = min(max(h.back+up, 0), len(h.lines)); h.back == 0 {
		return h.draft
	}
	return h.lines[len(h.lines)-h.back]
}
