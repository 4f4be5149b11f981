package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// JobFlag is the hidden flag by which the carina command has a game do something
// other than play. Its value is the job's folder.
const JobFlag = "carina-job"

// UserVariable names the environment variable that gives a game another folder
// for "user:".
const UserVariable = "CARINA_USER"

const jobVersion = 1

// The kinds of job.
const (
	TypesJob  = "types"
	TestJob   = "test"
	LayoutJob = "layout"
	SoakJob   = "soak"
)

// Job is a temporary folder with a request to a game, the game's "user:" and,
// in the end, its answer. The game may be another program.
type Job string

type envelope struct {
	Version int
	Kind    string
	Body    json.RawMessage
}

// ErrNoAnswer is returned for a job that the game did not finish.
var ErrNoAnswer = errors.New("the game ended without an answer")

// NewJob makes a job's folder. Remove it when done.
func NewJob(kind string, request any) (Job, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "carina-job-")
	if err != nil {
		return "", err
	}
	j := Job(dir)
	if err := errors.Join(os.Mkdir(j.User(), 0o700), j.write("request.json", envelope{jobVersion, kind, body})); err != nil {
		return "", errors.Join(err, os.RemoveAll(dir))
	}
	return j, nil
}

// Remove deletes the folder.
func (j Job) Remove() { _ = os.RemoveAll(string(j)) } // the system clears what is left

// Flag returns the argument that hands the job to a game.
func (j Job) Flag() string { return "--" + JobFlag + "=" + string(j) }

// File returns the path of a file in the folder.
func (j Job) File(name string) string { return filepath.Join(string(j), name) }

// User returns the folder that stands for "user:".
func (j Job) User() string { return j.File("user") }

// Request returns the job's kind, and decodes what was asked.
func (j Job) Request(into any) (kind string, err error) {
	var e envelope
	if err := j.read("request.json", &e); err != nil {
		return "", err
	} else if e.Version != jobVersion {
		return "", errors.New("this game and the carina command are of different versions; run the command from the game's module, with go run")
	}
	return e.Kind, json.Unmarshal(e.Body, into)
}

// Reply stores the game's answer.
func (j Job) Reply(answer any) error { return j.write("answer.json", answer) }

// Answer decodes what the game replied.
func (j Job) Answer(into any) error {
	err := j.read("answer.json", into)
	if errors.Is(err, fs.ErrNotExist) {
		return ErrNoAnswer
	}
	return err
}

func (j Job) write(name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(j.File(name), data, 0o600)
}

func (j Job) read(name string, into any) error {
	data, err := os.ReadFile(j.File(name))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", j.File(name), err)
	}
	return nil
}

// Typings is the answer to a [TypesJob].
type Typings struct {
	Text    string
	Failure string // what kept the game from starting, if anything did
}
