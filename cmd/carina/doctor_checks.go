package main

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	goversion "go/version"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/go-text/typesetting/fontscan"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/audio/device"
	"github.com/carina-engine/carina/cmd/carina/internal/ship"
	"github.com/carina-engine/carina/render"
)

// bySystem picks advice.
func bySystem(linux, darwin, windows string) string {
	return cmp.Or(map[string]string{"darwin": darwin, "windows": windows}[runtime.GOOS], linux)
}

func checks() []check {
	const driver = "install a graphics driver with OpenGL 4.1"
	withCgo := func(fix string) string {
		if !ownBuild().Cgo {
			return "install carina again with CGO_ENABLED=1 and a C compiler"
		}
		return fix
	}
	all := []check{
		{"system", "a bug report", "name your system in it", trySystem},
		{"window", "playing, and the editor",
			withCgo(bySystem("run in a desktop with X11 or Xwayland, or under xvfb-run, and "+driver+" (apt install libgl1 libgl1-mesa-dri)", "run in a desktop session", driver)),
			func(context.Context) (string, error) { return tryDrawing(carina.Window) }},
		{"offscreen", "--offscreen, and screenshots in tests", withCgo("apt install libegl1 libgl1-mesa-dri"),
			func(context.Context) (string, error) { return tryDrawing(carina.Offscreen) }},
		{"sound", "hearing a game; without it, games run in silence",
			bySystem(withCgo("connect an output; with PipeWire or PulseAudio, apt install pipewire-alsa or libasound2-plugins"), "connect an output", "connect an output"), trySound},
		{"fonts", "letters that neither a game's font nor the built-in Latin, Greek and Cyrillic one has",
			bySystem("apt install fonts-noto-core fonts-noto-cjk", "install a font for your languages", "install a font for your languages"), tryFonts},
		{"ffmpeg", "films", bySystem("apt install ffmpeg", "brew install ffmpeg", "winget install ffmpeg"), tryFFmpeg},
		{"go", "Go games, and building for another system", "install Go " + leastGo + " or later from https://go.dev/dl/", tryGo},
		{"c", "Go games with a window", bySystem("apt install gcc libc6-dev pkg-config libgl-dev libx11-dev libxrandr-dev libxinerama-dev "+
			"libxcursor-dev libxi-dev libxxf86vm-dev libasound2-dev", "xcode-select --install", "install MinGW-w64, and put its gcc in PATH"), tryC},
		{"mingw", "carina build --target windows", ship.InstallMingw, func(ctx context.Context) (string, error) { return ask(ctx, ship.Mingw, "--version") }},
	}
	return slices.DeleteFunc(all, func(c check) bool {
		return c.name == "offscreen" && runtime.GOOS != "linux" || c.name == "mingw" && runtime.GOOS == "windows"
	})
}

// ask returns the first line that a program prints.
func ask(ctx context.Context, program string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, program, args...)
	// Go must not fetch another version of itself to answer.
	command.Env, command.WaitDelay = append(os.Environ(), "GOTOOLCHAIN=local"), time.Second
	switch out, err := command.CombinedOutput(); {
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("%s is not in PATH", program)
	case err != nil && ctx.Err() != nil:
		return "", fmt.Errorf("%s: %w", program, errNoAnswer)
	case err != nil:
		return "", fmt.Errorf("%s fails: %s", program, cmp.Or(firstLine(string(out)), err.Error()))
	default:
		return firstLine(string(out)), nil
	}
}

func trySystem(ctx context.Context) (string, error) {
	field := func(file, pattern string) string {
		data, _ := os.ReadFile(file) // what cannot be found out is left out
		if match := regexp.MustCompile("(?m)" + pattern).FindSubmatch(data); match != nil {
			return string(match[1])
		}
		return ""
	}
	command := strings.Fields(bySystem("uname -sr", "uname -sr", "cmd /c ver"))
	kernel, _ := ask(ctx, command[0], command[1:]...)
	g := probeGame(carina.Headless)
	parts := []string{
		field("/etc/os-release", `^PRETTY_NAME="?([^"\n]+)`), cmp.Or(kernel, runtime.GOOS), field("/proc/cpuinfo", `^model name\s*: (.+)`),
		fmt.Sprintf("%d threads", runtime.NumCPU()),
	}
	if g.SIMD() {
		parts = append(parts, "vector kernels")
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", "), g.Close()
}

func probeGame(mode carina.Mode) *carina.Game {
	g := carina.New(carina.Config{ID: "carina-doctor", Assets: embed.FS{}, Mode: mode, Width: 160, Height: 90})
	g.Log = app.NewLog(io.Discard)
	return g
}

// tryDrawing draws a lit shape, since a driver may open and then fail at the engine's shaders.
func tryDrawing(mode carina.Mode) (string, error) {
	g := probeGame(mode)
	g.Spawn("", render.Camera{})
	g.Spawn("", render.Shape{})
	err := g.RunFrames(2)
	detail := g.Render.Renderer()
	if err = cmp.Or(g.Err(), err, g.Close()); err != nil {
		return "", errors.New(strings.TrimSuffix(firstLine(err.Error()), "; run with --offscreen or --headless"))
	}
	if display := os.Getenv("DISPLAY"); mode == carina.Window && display != "" {
		detail += ", on display " + display
	}
	if strings.Contains(detail, "llvmpipe") {
		detail += "; this draws on the CPU, and so is slow"
	}
	return detail, nil
}

// silence is a WAV file of two samples.
const silence = "RIFF\x28\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x80\xbb\x00\x00\x00\x77\x01\x00\x02\x00\x10\x00data\x04\x00\x00\x00\x00\x00\x00\x00"

// trySound plays a silent sound, which only a device that takes samples brings to its end.
func trySound(ctx context.Context) (string, error) {
	g := probeGame(carina.Headless)
	defer g.Close()
	var warnings strings.Builder
	g.Log = app.NewLog(&warnings)
	service, _ := g.Registry.Lookup("/sys/servers/audio")
	voices, err := g.Registry.Member(service, "voices")
	err = errors.Join(err, g.Use(&device.Plugin{}), g.Assets.Write("temp:silence.wav", []byte(silence)))
	if err == nil {
		err = g.Audio.PlayMusic("temp:silence.wav")
	}
	for began := false; err == nil; time.Sleep(10 * time.Millisecond) {
		err = g.RunFrames(1)
		count, _ := voices.Get(service) // it has no way to fail
		switch busy := fmt.Sprint(count) != "0"; {
		case warnings.Len() > 0:
			_, cause, _ := strings.Cut(firstLine(warnings.String()), "silent: ")
			return "", errors.New(cmp.Or(cause, firstLine(warnings.String())))
		case ctx.Err() != nil:
			return "", errors.New("the default device takes no samples")
		case busy && !began:
			began, err = true, g.Audio.StopMusic(0.05)
		case !busy && began:
			return "the default device plays", nil
		}
	}
	return "", err
}

func tryFonts(context.Context) (string, error) {
	fonts, err := fontscan.SystemFonts(log.New(io.Discard, "", 0), "")
	if len(fonts) == 0 {
		return "", cmp.Or(err, errors.New("the system has none"))
	}
	var has, lacks []string
	for _, sample := range []string{"ع Arabic", "中 Chinese", "क Devanagari", "א Hebrew", "あ Japanese", "한 Korean", "ก Thai"} {
		letter, script, _ := strings.Cut(sample, " ")
		if slices.ContainsFunc(fonts, func(f fontscan.Footprint) bool { return f.Runes.Contains([]rune(letter)[0]) }) {
			has = append(has, script)
		} else {
			lacks = append(lacks, script)
		}
	}
	detail := fmt.Sprintf("%d on the system", len(fonts))
	if len(has) > 0 {
		detail += ", with " + strings.Join(has, ", ")
	}
	if len(lacks) > 0 {
		detail += "; none with " + strings.Join(lacks, ", ")
	}
	return detail, nil
}

// tryFFmpeg looks where films do: beside the program, and then in PATH.
func tryFFmpeg(ctx context.Context) (detail string, err error) {
	self, _ := os.Executable() // without it, PATH is left
	for _, program := range []string{"ffmpeg", "ffprobe"} {
		if beside, err := exec.LookPath(filepath.Join(filepath.Dir(self), program)); err == nil {
			program = beside
		}
		line, err := ask(ctx, program, "-version")
		if err != nil {
			return "", err
		}
		line, _, _ = strings.Cut(line, " Copyright")
		detail = cmp.Or(detail, line)
	}
	return detail, nil
}

const leastGo = "1.26"

func tryGo(ctx context.Context) (string, error) {
	have, err := ask(ctx, "go", "env", "GOVERSION")
	if goversion.IsValid(have) && goversion.Compare(have, "go"+leastGo) < 0 {
		err = fmt.Errorf("%s is too old", have)
	}
	return have, err
}

func tryC(ctx context.Context) (string, error) {
	compiler, _ := ask(ctx, "go", "env", "CC") // without Go, the usual one is tried
	compiler, _, _ = strings.Cut(cmp.Or(compiler, "gcc"), " ")
	detail, err := ask(ctx, compiler, "--version")
	if err != nil || runtime.GOOS != "linux" {
		return detail, err
	}
	if _, err := ask(ctx, "pkg-config", "--version"); err != nil {
		return "", err
	}
	libraries := strings.Fields("gl x11 xrandr xinerama xcursor xi xxf86vm alsa")
	if lacking := slices.DeleteFunc(libraries, func(library string) bool {
		_, err := ask(ctx, "pkg-config", "--exists", library)
		return err == nil
	}); len(lacking) > 0 {
		return "", fmt.Errorf("%s lacks the headers of %s", compiler, strings.Join(lacking, ", "))
	}
	return detail, nil
}
