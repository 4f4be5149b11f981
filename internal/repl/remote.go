package repl

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/remote"
)

// remoteEngine is a game in another process.
type remoteEngine struct {
	client *remote.Client
	stdout io.Writer
}

// Connect gives the game that listens at an address a script, or without one the
// commands on standard input.
func Connect(address, script string, stdout, stderr io.Writer) error {
	client, err := remote.Dial(address)
	if err != nil {
		return err
	}
	return cmp.Or(serve(&remoteEngine{client, stdout}, script, stdout, stderr), client.Close())
}

func (e *remoteEngine) eval(script string) (string, error) {
	if strings.TrimSpace(script) == "exit" {
		return "", errEnded // it leaves the game running
	}
	printed, result, err := e.client.Eval(script)
	if _, failed := io.WriteString(e.stdout, printed); err == nil {
		return result, failed
	} else if _, refused := errors.AsType[*remote.Error](err); !refused {
		err = fmt.Errorf("%w: %w", errLost, err)
	}
	return "", err
}

func (e *remoteEngine) runFile(name string) error {
	if isLoaded(name) {
		return cli.Usagef("a game loads scenes and modules from its own folders: connect, then say get FILE")
	} else if _, err := cli.Stat(name); err != nil {
		return err
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	for commands := newCommandReader(file); ; {
		text, err := commands.next()
		if err == nil {
			_, err = e.eval(text)
		}
		if errors.Is(err, io.EOF) && !errors.Is(err, errLost) || errors.Is(err, errEnded) {
			return nil
		} else if err != nil {
			return commands.place(name+":", err)
		}
	}
}

func (e *remoteEngine) complete(line string) (string, []string) {
	head, candidates, _ := e.client.Complete(line) // the next command reports a lost connection
	return head, candidates
}

func (e *remoteEngine) prompt() string {
	_, path, _ := e.client.Eval("psel")
	return path
}

func (e *remoteEngine) await(read func() (string, error)) (string, error) { return read() }
