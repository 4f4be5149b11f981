package carina

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/carina-engine/carina/internal/cli"
)

const (
	keptCrashes = 5
	// mostLogged bounds the log's lines in a report. The panic always fits.
	mostLogged = 1 << 20
)

// crashReport is a log and a replay that are written while the game runs, since
// a fatal error leaves no time for that, and removed if it ends well.
type crashReport struct {
	log, replay *os.File
	made        []string // folders, the innermost first
	logged      int
	crashed     bool
}

// guard begins a report, and returns where the recording goes. A game whose
// folder cannot be written to runs without.
func (g *Game) guard() io.Writer {
	folder, err := g.Assets.Path("user:crashes")
	if err != nil || !filepath.IsAbs(folder) {
		return nil
	}
	c := &crashReport{}
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !os.IsNotExist(err) {
			break
		}
		c.made = append(c.made, dir)
	}
	name := filepath.Join(folder, fmt.Sprintf("%s-%d", time.Now().UTC().Format(crashTime), os.Getpid()))
	create := func(ext string) (file *os.File) {
		if err == nil {
			file, err = os.OpenFile(name+ext, os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
		}
		return file
	}
	err = os.MkdirAll(folder, 0o700)
	if c.log, c.replay = create(".log"), create(".replay"); err == nil {
		err = debug.SetCrashOutput(c.log, debug.CrashOptions{})
	}
	if err != nil {
		c.close()
		return nil
	}
	pruneCrashes(folder)
	var args []string
	for _, arg := range os.Args[1:] {
		args = append(args, cli.HidePasswords(arg))
	}
	fmt.Fprintf(c.log, "%s, %s\nArguments: %q\nTo repeat this run: --replay %s\n\n", g.config.Title, build(), args, c.replay.Name())
	g.recording.crash = c
	return c.replay
}

const crashTime = "20060102-150405"

// pruneCrashes keeps the newest reports beside this run's, and whatever else
// the player has put there.
func pruneCrashes(folder string) {
	entries, _ := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		name, isLog := strings.CutSuffix(entry.Name(), ".log")
		if _, err := time.Parse(crashTime, name[:min(len(name), len(crashTime))]); isLog && err == nil {
			names = append(names, name)
		}
	}
	own := fmt.Sprintf("-%d", os.Getpid())
	names = slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, own) })
	for _, name := range names[:max(len(names)-keptCrashes, 0)] {
		_ = os.Remove(filepath.Join(folder, name+".replay"))
		_ = os.Remove(filepath.Join(folder, name+".log"))
	}
}

// logTo returns a writer for the engine's log that also fills the report.
func (r *recording) logTo(w io.Writer) io.Writer { return crashLog{w, r} }

type crashLog struct {
	w io.Writer
	*recording
}

func (l crashLog) Write(line []byte) (int, error) {
	if c := l.crash; c != nil && c.logged < mostLogged {
		n, _ := c.log.Write(line) // a full disk must not silence the log
		c.logged += n
	}
	return l.w.Write(line)
}

// crashed keeps the report of a panic that the game caught, and returns the
// error with the report's place.
func (r *recording) crashed(err error) error {
	c := r.crash
	if c == nil {
		return err
	}
	c.crashed = true
	fmt.Fprintln(c.log, err)
	return fmt.Errorf("%w\nThis is in %s. To repeat the run, add --replay %s", err, c.log.Name(), c.replay.Name())
}

// close removes the report, unless the game crashed.
func (c *crashReport) close() {
	if c == nil {
		return
	}
	_ = debug.SetCrashOutput(nil, debug.CrashOptions{})
	for _, file := range []*os.File{c.log, c.replay} {
		if file == nil {
			continue
		}
		if _ = file.Close(); !c.crashed {
			_ = os.Remove(file.Name())
		}
	}
	for _, dir := range c.made {
		_ = os.Remove(dir) // only an empty one goes
	}
}
