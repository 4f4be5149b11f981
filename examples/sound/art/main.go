// Art makes the sounds of the example, so that the repository needs nobody
// else's. Run it with go generate. It needs oggenc, of vorbis-tools.
package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
)

//go:generate go run .

const rate = 32000

func tone(hertz, t float64) float64 { return math.Sin(2 * math.Pi * hertz * t) }

// hum has whole waves in a second, so it loops.
func hum(t float64) (sum float64) {
	for harmonic := 1.0; harmonic <= 12; harmonic++ {
		sum += 0.3 * tone(110*harmonic, t) / harmonic
	}
	return sum
}

func knock() func(t float64) float64 {
	random := rand.New(rand.NewPCG(1, 1))
	return func(t float64) float64 {
		return 0.5*(tone(420, t)+0.5*tone(1130, t))*math.Exp(-40*t) + 0.4*(random.Float64()-0.5)*math.Exp(-120*t)
	}
}

// call is two long notes, such as come before an announcement.
func call(t float64) float64 {
	hertz := 2640.0
	if t >= 0.5 {
		hertz, t = 2112, t-0.5
	}
	return 0.3 * tone(hertz, t) * math.Sqrt(math.Abs(tone(1, t)))
}

// tune plucks notes, given in semitones from A, round and round. Those at its
// end ring into its beginning.
func tune(beat float64, notes ...float64) func(t float64) float64 {
	return func(t float64) (sum float64) {
		length := beat * float64(len(notes))
		for i, note := range notes {
			age, hertz := math.Mod(t-beat*float64(i)+length, length), 440*math.Exp2(note/12)
			sum += 0.2 * min(1, age/0.005) * math.Exp(-1.5*age/beat) * (tone(hertz, age) + 0.3*tone(2*hertz, age))
		}
		return sum
	}
}

func write(name string, seconds float64, wave func(t float64) float64) error {
	var raw []byte
	for i := range int(seconds * rate) {
		raw = binary.LittleEndian.AppendUint16(raw, uint16(int16(math.Round(wave(float64(i)/rate)*math.MaxInt16))))
	}
	encoder := exec.Command("oggenc", "--quiet", "--raw", "--raw-chan=1", "--raw-rate="+strconv.Itoa(rate), "--quality=5", "--serial=1", "--output=../sounds/"+name, "-")
	encoder.Stdin, encoder.Stderr = bytes.NewReader(raw), os.Stderr
	return encoder.Run()
}

func main() {
	for _, s := range []struct {
		name    string
		seconds float64
		wave    func(t float64) float64
	}{
		{"hum.ogg", 1, hum}, {"knock.ogg", 0.2, knock()}, {"call.ogg", 1, call},
		{"day.ogg", 2, tune(0.25, 3, 7, 10, 15, 10, 7, 12, 10)}, {"cave.ogg", 4, tune(1, -12, -5, -9, -7)},
	} {
		if err := write(s.name, s.seconds, s.wave); err != nil {
			fmt.Fprintf(os.Stderr, "art: %s: %v\n", s.name, err)
			os.Exit(1)
		}
	}
}
