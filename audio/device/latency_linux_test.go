//go:build cgo

package device_test

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/audio"
	"github.com/carina-engine/carina/audio/device"
	"github.com/carina-engine/carina/scene"
)

// BenchmarkLatency counts the samples that come out of ALSA between the frame
// that starts a sound and that sound, with every buffer on the way full. The
// pipe that stands for the speaker holds up to 10.7 ms of them, which are taken
// off. oto opens its device once a process, so run this with -count 1.
func BenchmarkLatency(b *testing.B) {
	dir := b.TempDir()
	path := filepath.Join(dir, "speaker")
	must(b, syscall.Mkfifo(path, 0o600))
	speaker, err := os.OpenFile(path, os.O_RDWR, 0)
	must(b, err)
	defer speaker.Close()
	_, err = unix.FcntlInt(speaker.Fd(), unix.F_SETPIPE_SZ, 4096)
	must(b, err)
	writeFiles(b, dir, pipeConfig(path))
	b.Setenv("ALSA_CONFIG_PATH", filepath.Join(dir, "alsa.conf"))
	a, sounds := app.New(), &audio.Plugin{}
	defer a.Close()
	must(b, errors.Join(a.Use(&scene.Plugin{}, sounds, &device.Plugin{}), a.Assets.AssignDir("home", dir)))
	e := a.World.Spawn(audio.Sound{Source: "tone.wav", Loop: true})

	block := make([]float32, 2*audio.Rate/1000)
	listen := func() (heard int) {
		time.Sleep(time.Millisecond)
		must(b, binary.Read(speaker, binary.LittleEndian, block))
		return slices.IndexFunc(block, func(s float32) bool { return s != 0 })
	}
	var delays []float64
	for b.Loop() {
		sounds.Sounds.Get(e).Stop()
		must(b, a.RunFrames(1))
		for quiet := 0; quiet < 80+len(delays)%15; quiet++ {
			if listen() >= 0 {
				quiet = 0
			}
		}
		time.Sleep(50 * time.Millisecond)
		piped, err := unix.IoctlGetInt(int(speaker.Fd()), unix.TIOCINQ)
		sounds.Sounds.Get(e).Play()
		must(b, errors.Join(err, a.RunFrames(1)))
		samples, heard := -piped/4, listen()
		for ; heard < 0; heard = listen() {
			samples += len(block)
		}
		delays = append(delays, float64(samples+heard)/2/audio.Rate*1000)
	}
	slices.Sort(delays)
	b.ReportMetric(delays[len(delays)/2], "median-ms")
	b.ReportMetric(delays[len(delays)-1], "worst-ms")
}
