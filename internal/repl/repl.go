// Package repl is the front end of carina console: a terminal, a pipe or a
// script, before a game in this process or in another. A Go game links it, since
// only its own program knows its components.
package repl

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carina-engine/carina/internal/cli"
)

// serve runs a script, or else the commands on standard input.
func serve(e engine, script string, stdout, stderr io.Writer) error {
	switch {
	case script != "":
		return e.runFile(script)
	case stdout == os.Stdout && IsTerminal(os.Stdin) && IsTerminal(os.Stdout):
		return converse(e, stdout, stderr)
	}
	return runPiped(e, os.Stdin, stdout, stderr)
}

// engine is the game that a console talks to.
type engine interface {
	// eval's error is errEnded once no more can be run, or wraps errLost.
	eval(script string) (result string, err error)
	runFile(name string) error
	complete(line string) (head string, candidates []string)
	prompt() string
	// await calls read, which may block, while the game goes on.
	await(read func() (string, error)) (string, error)
}

var (
	errEnded       = errors.New("the console has ended")
	errInterrupted = errors.New("interrupted")
	errLost        = errors.New("the console cannot go on")
)

var oneLine = strings.NewReplacer("\n", `\n`, "\r", `\r`)

func runPiped(e engine, in io.Reader, stdout, stderr io.Writer) (status error) {
	for commands := newCommandReader(in); ; {
		text, err := e.await(commands.next)
		if errors.Is(err, io.EOF) {
			return status
		} else if err != nil && !errors.Is(err, errLongLine) {
			return err
		}
		result := ""
		if err == nil {
			result, err = e.eval(text)
		}
		switch {
		case errors.Is(err, errEnded):
			return status
		case errors.Is(err, errLost):
			return err
		case err != nil:
			status = cli.Status(1)
			fmt.Fprintln(stderr, "error:", commands.place("line ", err))
		default:
			if _, err := fmt.Fprintln(stdout, oneLine.Replace(result)); err != nil {
				return err
			}
		}
	}
}

// isLoaded reports whether a file is a scene or a module, which get reads.
func isLoaded(name string) bool {
	return slices.Contains([]string{".n2", ".js", ".mjs", ".ts", ".mts"}, strings.ToLower(filepath.Ext(name)))
}
