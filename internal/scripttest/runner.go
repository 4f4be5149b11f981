package scripttest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/carina-engine/carina/internal/cli"
)

// Start applies a command line to a *carina.Game and opens it, as Execute does
// before the first frame. Package carina sets it, and so need not export that step.
var Start func(game any, args []string, user string) error

// Launch runs a new game with some arguments, to its end or that of ctx.
type Launch func(ctx context.Context, job cli.Job, args []string, output io.Writer) (status int)

// Runner runs the tests in a game's folder.
type Runner struct {
	Dir     string
	Flags   []string // for every game, before a test's own
	Update  bool
	Timeout time.Duration // of real time for one game; 0 for none
	Launch  Launch
}

// Order is all that a game is told about a test.
type Order struct {
	Request
	Timeout time.Duration
}

// Outcome is an answer with what the game printed.
type Outcome struct {
	Answer
	Output  string
	Took    time.Duration
	Misused bool // the game refused its flags
}

var testFile = regexp.MustCompile(`(?i)\.test\.m?[jt]s$`)

// IsTestFile reports whether a file's name marks it as one of tests.
func IsTestFile(name string) bool { return testFile.MatchString(name) }

// Files lists the test files under the folder, in order and with slashes. It
// leaves out hidden folders, testdata and node_modules.
func (r *Runner) Files() (files []string, err error) {
	err = fs.WalkDir(os.DirFS(r.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", r.Dir, err)
		case name == ".":
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || entry.Name() == "testdata":
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && IsTestFile(name):
			files = append(files, name)
		}
		return nil
	})
	if err == nil && files == nil {
		err = fmt.Errorf("%s has no tests: no file is named *.test.js or *.test.ts", r.Dir)
	}
	return files, err
}

// List runs a file's top-level code, to learn its tests.
func (r *Runner) List(ctx context.Context, file string) Outcome {
	o := r.ask(ctx, Request{File: file}, nil)
	if o.Failure == "" && len(o.Tests) == 0 {
		o.Failure = `it declares no test; import { test } from "carina:test" and call that`
	}
	return o
}

// Run runs a test headless, and again drawn if it turns out to need a picture.
func (r *Runner) Run(ctx context.Context, file string, t Test) Outcome {
	request := Request{File: file, Test: t.Name}
	o := r.ask(ctx, request, t.Flags)
	if request.Draw = o.NeedsPicture; request.Draw {
		took := o.Took
		o = r.ask(ctx, request, t.Flags)
		o.Took += took
	}
	return o
}

func (r *Runner) ask(ctx context.Context, request Request, flags []string) (o Outcome) {
	start := time.Now()
	dir, err := filepath.Abs(r.Dir)
	var job cli.Job
	if request.Dir, request.Update = dir, r.Update; err == nil {
		job, err = cli.NewJob(cli.TestJob, Order{request, r.Timeout})
	}
	if err != nil {
		return Outcome{Answer: Answer{Failure: err.Error()}}
	}
	defer job.Remove()
	if r.Timeout > 0 {
		// A game ends a slow test itself, between frames. This is for one that hangs.
		const grace = 2 * time.Second
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.Timeout+grace)
		defer cancel()
	}
	var output lockedBuffer
	status := r.Launch(ctx, job, slices.Concat([]string{job.Flag()}, r.Flags, flags), &output)
	switch err = job.Answer(&o.Answer); {
	case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		o.Failure = fmt.Sprintf("the game hung, and was stopped after %v", r.Timeout)
	case err != nil:
		o.Failure = fmt.Sprintf("%v, with the exit status %d", err, status)
	case status != 0 && o.Failure == "" && !o.NeedsPicture:
		o.Failure = "the game failed as it closed"
	}
	o.Output = strings.Replace(output.text.String(), "error: "+o.Failure+"\n", "", 1)
	o.Failure, o.Took, o.Misused = r.tidy(o.Failure, dir), time.Since(start), status == 2
	for i, file := range o.Updated {
		o.Updated[i] = r.tidy(file, dir)
	}
	return o
}

var plumbing = regexp.MustCompile(`(?:TypeError: )?carinaTest\.\w+: (?:argument "\w+" of carinaTest\.\w+\(.*?\): )?|\n\tat .*\(carina:test.*|(?m:^)carina:test\S*: `)

// tidy takes the test library out of a message, and names files as the user does.
func (r *Runner) tidy(message, absolute string) string {
	prefix := filepath.Clean(r.Dir) + string(filepath.Separator)
	if filepath.Clean(r.Dir) == "." {
		prefix = ""
	}
	return strings.ReplaceAll(plumbing.ReplaceAllString(message, ""), absolute+string(filepath.Separator), prefix)
}

// lockedBuffer keeps the first mebibyte of what a game's goroutines print.
type lockedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	const most = 1 << 20
	b.mu.Lock()
	defer b.mu.Unlock()
	if before := b.text.Len(); before < most {
		if b.text.Write(p); b.text.Len() >= most {
			b.text.WriteString("\n(the rest is not shown)\n")
		}
	}
	return len(p), nil
}
