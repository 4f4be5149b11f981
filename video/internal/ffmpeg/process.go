// Package ffmpeg decodes films through the programs ffmpeg and ffprobe.
//
// A film's pictures and its sound come from a process each, so that neither
// holds up the other. Both count seconds from the film's start, and in a loop
// they count on from lap to lap.
package ffmpeg

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// ErrMissing marks the lack of a program.
var ErrMissing = errors.New("install FFmpeg (apt install ffmpeg, brew install ffmpeg or winget install ffmpeg), " +
	"or put ffmpeg and ffprobe beside the game's program")

// Tools says where the programs are.
type Tools struct {
	FFmpeg, FFprobe string
	// Patience is how long a program may give nothing while it is waited for.
	Patience time.Duration

	live *sync.RWMutex // each process has a read lock
}

// Wait returns when no process runs. End their contexts first.
func (t Tools) Wait() {
	if t.live != nil {
		t.live.Lock()
		defer t.live.Unlock()
	}
}

// Find looks beside the running program, and then in PATH.
func Find() (Tools, error) {
	t := Tools{FFmpeg: find("ffmpeg"), FFprobe: find("ffprobe"), Patience: 10 * time.Second, live: new(sync.RWMutex)}
	switch {
	case t.FFmpeg == "":
		return t, fmt.Errorf("ffmpeg was not found; %w", ErrMissing)
	case t.FFprobe == "":
		return t, fmt.Errorf("ffprobe was not found; %w", ErrMissing)
	}
	return t, nil
}

func find(name string) string {
	if self, err := os.Executable(); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), name)); err == nil {
			return path
		}
	}
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	return ""
}

// containers are the demuxers that read one file and name no other. That of MP4
// can, but only with enable_drefs, which is off.
const containers = "mov,matroska,ogg,avi,mpeg,mpegts,asf,flv,ivf,nut,gif,apng,bink,smk"

// input returns the options that open one local file, whatever it is called.
func input(path string) []string {
	return []string{
		"-protocol_whitelist", "file", "-format_whitelist", containers,
		"-max_pixels", strconv.Itoa(2 * MaxPixels), "-i", "file:" + path,
	}
}

// process is a running program, whose output one goroutine reads.
type process struct {
	name     string
	path     string // of the film
	out      *os.File
	ctx      context.Context
	kill     context.CancelFunc
	patience time.Duration
	watchdog *time.Timer
	stalled  atomic.Bool
	stamps   chan int64    // the times of the pictures in out, in microseconds
	exited   chan struct{} // the fields below are set when it closes

	status     error
	complaints []string
}

// start runs a program until it ends, ctx does or the process is closed.
func (t Tools) start(ctx context.Context, program, path string, args []string) (*process, error) {
	p := &process{
		name: strings.TrimSuffix(filepath.Base(program), ".exe"), path: path, patience: t.Patience,
		stamps: make(chan int64, 64), exited: make(chan struct{}),
	}
	out, into, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer into.Close()
	p.out = out
	p.ctx, p.kill = context.WithCancel(ctx)
	cmd := exec.CommandContext(p.ctx, program, append([]string{"-hide_banner", "-loglevel", "error"}, args...)...)
	// FFREPORT would have it write a log file.
	environment := slices.DeleteFunc(os.Environ(), func(s string) bool { return strings.HasPrefix(s, "FFREPORT=") })
	environment = append(environment, "AV_LOG_FORCE_NOCOLOR=1")
	cmd.Stdout, cmd.Env = into, environment
	started := make(chan error)
	go func() {
		t.live.RLock()
		defer t.live.RUnlock()
		p.run(cmd, started)
	}()
	if err := <-started; err != nil {
		p.kill()
		return nil, errors.Join(fmt.Errorf("cannot run %s: %w", p.name, err), out.Close())
	}
	context.AfterFunc(p.ctx, func() { _ = out.Close() }) // this ends a read
	p.watchdog = time.AfterFunc(p.patience, func() {
		p.stalled.Store(true)
		p.kill()
	})
	p.watchdog.Stop()
	return p, nil
}

func (p *process) run(cmd *exec.Cmd, started chan<- error) {
	// Linux kills the child when the thread that started it ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(p.exited)
	log, err := cmd.StderrPipe()
	if err != nil {
		started <- err
		return
	}
	release, err := startTied(cmd, p.out)
	if started <- err; err != nil {
		return
	}
	defer release()
	defer context.AfterFunc(p.ctx, func() { _ = log.Close() })()
	p.listen(log)
	close(p.stamps)
	p.status = cmd.Wait()
}

// stampFilters print each picture's time among the messages, since raw pictures
// carry none. The metadata filter prints only pictures that have some.
const stampFilters = `settb=1/1000000,metadata=add:key=carina:value=1,metadata=print:key=carina:direct=1:file='pipe\:2'`

// listen parts the times of pictures from the complaints.
func (p *process) listen(log io.Reader) {
	for lines := bufio.NewReader(log); ; {
		line, _, err := lines.ReadLine()
		if err != nil {
			return
		}
		if stamp, ok := parseStamp(line); ok {
			select {
			case p.stamps <- stamp:
			case <-p.ctx.Done():
			}
		} else if len(p.complaints) < 2 && !harmless(line) {
			p.complaints = append(p.complaints, string(line))
		}
	}
}

// harmless passes over our own mark, and over two pictures at one time, which raw output does not mind.
func harmless(line []byte) bool {
	return bytes.HasSuffix(line, []byte("carina=1")) || len(bytes.TrimSpace(line)) == 0 ||
		bytes.Contains(line, []byte("non monotonically increasing dts")) || bytes.Contains(line, []byte("Last message repeated"))
}

const noStamp = -1 << 63

// parseStamp reads "frame:7 pts:280000 pts_time:0.28".
func parseStamp(line []byte) (stamp int64, ok bool) {
	_, rest, ok := bytes.Cut(line, []byte(" pts:"))
	digits, _, timed := bytes.Cut(rest, []byte(" pts_time:"))
	if !ok || !timed || !bytes.Contains(line, []byte("frame:")) {
		return 0, false
	}
	stamp, err := strconv.ParseInt(string(bytes.TrimSpace(digits)), 10, 64)
	if err != nil {
		return noStamp, true
	}
	return stamp, true
}

// Read gives up on a program that has stalled.
func (p *process) Read(into []byte) (int, error) {
	p.watchdog.Reset(p.patience)
	defer p.watchdog.Stop()
	return p.out.Read(into)
}

// stamp returns the time of the picture that is next in the output.
func (p *process) stamp() (stamp int64, ok bool) {
	p.watchdog.Reset(p.patience)
	defer p.watchdog.Stop()
	stamp, ok = <-p.stamps
	return stamp, ok
}

// finish waits for a program whose output has ended, and says why if it failed.
func (p *process) finish() error {
	p.watchdog.Reset(p.patience)
	<-p.exited
	p.watchdog.Stop()
	p.close()
	switch said := p.complaint(); {
	case p.stalled.Load():
		return fmt.Errorf("%s gave nothing for %v, and was stopped", p.name, p.patience)
	case p.status == nil:
		return nil
	case strings.Contains(said, "not on whitelist"):
		return errors.New("is not a film in a container that can be played, such as MP4, WebM, Matroska, Ogg or AVI")
	case said != "":
		return fmt.Errorf("%s cannot read it: %s", p.name, said)
	}
	return fmt.Errorf("%s ended unexpectedly: %w", p.name, p.status)
}

var logPrefix = regexp.MustCompile(`\[[^]]* @ [0-9a-fA-Fx]+\] *`)

// complaint returns the first things that a finished program said.
func (p *process) complaint() string {
	said := strings.ReplaceAll(strings.Join(p.complaints, "; "), "file:"+p.path+": ", "")
	return fmt.Sprintf("%.300s", strings.Map(func(r rune) rune { return max(r, ' ') }, logPrefix.ReplaceAllString(said, "")))
}

// close returns when the program is gone. A nil process has none.
func (p *process) close() {
	if p != nil {
		p.kill()
		<-p.exited
	}
}
