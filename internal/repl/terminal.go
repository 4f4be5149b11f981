package repl

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/peterh/liner"
	"golang.org/x/term"

	"github.com/carina-engine/carina/internal/inside/consolex"
)

// IsTerminal reports whether a file is a terminal.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// converse reads commands from a terminal, with history and completion.
func converse(e engine, stdout, stderr io.Writer) error {
	plain, err := liner.TerminalMode()
	if err != nil {
		return err
	}
	editor := liner.NewLiner()
	defer editor.Close()
	editing, err := liner.TerminalMode()
	if err != nil {
		return err
	}
	editor.SetCtrlCAborts(true)
	editor.SetTabCompletionStyle(liner.TabPrints)
	editor.SetWordCompleter(func(line string, at int) (string, []string, string) {
		runes := []rune(line)
		head, candidates := e.complete(string(runes[:at]))
		return head, candidates, string(runes[at:])
	})
	history := HistoryFile()
	if past, err := os.ReadFile(history); err == nil {
		_, _ = editor.ReadHistory(bytes.NewReader(past)) // what comes before any damage is kept
	}
	fmt.Fprintln(stdout, "Type help for the commands, Tab to complete, and exit or Ctrl-D to leave.")
	for {
		prompt := e.prompt() + "> "
		text, err := e.await(func() (string, error) { return readCommand(editor, prompt) })
		if errors.Is(err, io.EOF) {
			fmt.Fprintln(stdout)
			return nil
		} else if err != nil {
			return err
		}
		if err := saveHistory(editor, history); err != nil {
			fmt.Fprintln(stderr, "warning: the history is not saved:", err)
			history = ""
		}
		// In this mode Ctrl-C is a signal, which interrupts the command.
		if err := plain.ApplyMode(); err != nil {
			return err
		}
		switch result, err := e.eval(text); {
		case errors.Is(err, errEnded):
			return nil
		case errors.Is(err, errLost):
			return err
		case err != nil:
			fmt.Fprintln(stderr, "error:", err)
		case result != "":
			fmt.Fprintln(stdout, result)
		}
		if err := editing.ApplyMode(); err != nil {
			return err
		}
	}
}

func readCommand(editor *liner.State, prompt string) (text string, err error) {
	// The editor refuses a prompt with characters that do not print.
	prompt = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.C, r) {
			return '?'
		}
		return r
	}, prompt)
	for {
		line, err := editor.Prompt(prompt)
		if errors.Is(err, liner.ErrPromptAborted) {
			return "", nil
		} else if err != nil {
			return "", err
		}
		// The editor cannot read longer lines back.
		if strings.TrimSpace(line) != "" && len(line) < 4096 {
			editor.AppendHistory(line)
		}
		if text += line + "\n"; !consolex.Incomplete(text) {
			return text, nil
		}
		prompt = "... "
	}
}

// HistoryFile returns where consoles keep their lines, or "" if the user has no folder for it.
func HistoryFile() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "carina", "console_history")
}

func saveHistory(editor *liner.State, name string) error {
	if name == "" {
		return nil
	}
	var lines bytes.Buffer
	if _, err := editor.WriteHistory(&lines); err != nil {
		return err
	} else if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return os.WriteFile(name, lines.Bytes(), 0o600)
}
