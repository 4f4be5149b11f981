// Package testfilm generates a film that tells its own time: each picture shows
// its number, and a beep of a higher pitch begins every half second.
package testfilm

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// The film's measures.
const (
	Width      = 320
	Height     = 180
	FPS        = 30
	Seconds    = 3
	Rate       = 48000
	BeepEvery  = 0.5
	BeepLength = 0.08
)

// Pitch returns the frequency of a beep, in hertz.
func Pitch(beep int) float64 { return 500 + 250*float64(beep) }

// Need skips a test where ffmpeg is not installed.
func Need(t testing.TB) {
	t.Helper()
	for _, name := range [...]string{"ffmpeg", "ffprobe"} {
		if _, err := exec.LookPath(name); err != nil {
			t.Skipf("%s is not installed", name)
		}
	}
}

// Run runs ffmpeg with some standard input.
func Run(t testing.TB, input []byte, args ...string) {
	t.Helper()
	cmd := exec.Command("ffmpeg", append([]string{"-loglevel", "error", "-y"}, args...)...)
	cmd.Stdin = bytes.NewReader(input)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("ffmpeg: %v: %s", err, out)
	}
}

// Write encodes the film with ffmpeg's output options, which end in a file's name.
func Write(t testing.TB, output ...string) {
	t.Helper()
	var pictures, samples []byte
	for n := range Seconds * FPS {
		pictures = append(pictures, picture(n).Pix...)
	}
	for i := range Seconds * Rate {
		beep, into := math.Modf(float64(i) / Rate / BeepEvery)
		x := 0.0
		if into *= BeepEvery; into < BeepLength {
			x = 0.3 * math.Sin(2*math.Pi*Pitch(int(beep))*into) * min(1, (BeepLength-into)/0.005)
		}
		samples = binary.LittleEndian.AppendUint32(samples, math.Float32bits(float32(x)))
	}
	sound := filepath.Join(t.TempDir(), "sound.raw")
	if err := os.WriteFile(sound, samples, 0o600); err != nil {
		t.Fatal(err)
	}
	Run(t, pictures, append([]string{
		"-f", "rawvideo", "-pix_fmt", "rgba", "-s", fmt.Sprintf("%dx%d", Width, Height), "-r", fmt.Sprint(FPS), "-i", "pipe:0",
		"-f", "f32le", "-ar", fmt.Sprint(Rate), "-i", sound, "-pix_fmt", "yuv420p",
	}, output...)...)
}

const bits = 8

// picture has colour bars on top, its number in digits, and that in binary at the bottom.
func picture(n int) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, Width, Height))
	fill := func(x, y, width, height int, r, g, b uint8) {
		draw.Draw(img, image.Rect(x, y, x+width, y+height), image.NewUniform(color.RGBA{r, g, b, 255}), image.Point{}, draw.Src)
	}
	if fill(0, 0, Width, Height, 24, 40, 72); n%(FPS*BeepEvery) < 3 {
		fill(0, 0, Width, Height, 200, 110, 30)
	}
	for i := range bits {
		fill(i*Width/bits, 0, Width/bits, 32, uint8(i&1*200), uint8(i>>1&1*200), uint8(i>>2*200))
		level := uint8(n >> (bits - 1 - i) & 1 * 255)
		fill(i*Width/bits, Height-20, Width/bits, 20, level, level, level)
	}
	glyphs := [10]int{0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717} // 3 by 5
	for place, digit := range [...]int{n / 10 % 10, n % 10} {
		for cell := range 15 {
			if glyphs[digit]>>(14-cell)&1 == 1 {
				fill(104+64*place+16*(cell%3), 48+16*(cell/3), 16, 16, 255, 255, 255)
			}
		}
	}
	fill(0, Height-36, (n+1)*Width/(Seconds*FPS), 8, 120, 220, 160)
	return img
}

// Number reads the number of an RGBA picture of the film, or returns -1 for one of another size.
func Number(pixels []byte) (n int) {
	if len(pixels) != 4*Width*Height {
		return -1
	}
	for i := range bits {
		n = n<<1 | int(pixels[4*((Height-10)*Width+(2*i+1)*Width/bits/2)]>>7)
	}
	return n
}

// A Beep is one that was found in some sound.
type Beep struct {
	At     float64 // seconds into that sound
	Number int
}

// Beeps finds the whole beeps in one channel, and tells them apart by their pitch.
func Beeps(samples []float32, channels int) (beeps []Beep) {
	const loud, window = 0.05, Rate / 25
	at := func(i int) float64 { return float64(samples[i*channels]) }
	for i := 0; i+2*window < len(samples)/channels; i++ {
		if math.Abs(at(i)) < loud {
			continue
		}
		crossings := 0
		for j := i + window/2; j < i+window*3/2; j++ {
			if at(j) <= 0 && at(j+1) > 0 {
				crossings++
			}
		}
		beeps = append(beeps, Beep{float64(i) / Rate, int(math.Round((float64(crossings)*Rate/window - Pitch(0)) / (Pitch(1) - Pitch(0))))})
		i += Rate / 10
	}
	return beeps
}
