package sound

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/carina-engine/carina/internal/format/wav"
)

// run returns what a command writes. IN in it stands for a file of the input.
func run(t *testing.T, input []byte, command string) []byte {
	t.Helper()
	args := strings.Fields(command)
	if _, err := exec.LookPath(args[0]); err != nil || testing.Short() {
		t.Skipf("needs %s, and is not short", args[0])
	}
	path := filepath.Join(t.TempDir(), "in")
	if err := os.WriteFile(path, input, 0o600); err != nil {
		t.Fatal(err)
	}
	for i := range args {
		if args[i] == "IN" {
			args[i] = path
		}
	}
	out, err := exec.Command(args[0], args[1:]...).Output()
	if err != nil {
		t.Fatalf("%s: %v", command, err)
	}
	return out
}

// signal returns raw samples of a tone for each channel, with bursts of noise.
func signal(frames, channels, bits int) (raw []byte) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range frames {
		burst := 0.4 * math.Exp(-float64(i%5000)/150) * (2*random.Float64() - 1)
		for c := range channels {
			v := int32((burst + 0.1*math.Sin(float64(i*(c+1))*0.02)) * (1 << 31))
			raw = append(raw, binary.LittleEndian.AppendUint32(nil, uint32(v))[4-bits/8:]...)
		}
	}
	return raw
}

// compare checks each sample, and then seeking.
func compare(t *testing.T, file []byte, want []float32, tolerance float64) {
	t.Helper()
	s, got := decode(t, file)
	if len(got) != len(want) {
		t.Fatalf("got %d samples, want %d", len(got), len(want))
	}
	for i := range got {
		if math.Abs(float64(got[i]-want[i])) > tolerance {
			t.Fatalf("sample %d is %g, want %g", i, got[i], want[i])
		}
	}
	checkSeeks(t, s, got)
}

func samplesOf(t *testing.T, file []byte) []float32 {
	t.Helper()
	s, err := wav.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	return s.Samples
}

// oggdec rounds to 16 bits.
const halfStep = 0.51 / 32768

func TestVorbisAgainstOggdec(t *testing.T) {
	for _, c := range [][4]int{{8000, 1, 0, 9000}, {44100, 2, -1, 30000}, {48000, 2, 10, 30000}, {96000, 1, 5, 9000},
		{44100, 2, 3, 1}, {44100, 1, 3, 129}, {44100, 3, 3, 3000}, {44100, 6, 3, 9000}, {44100, 7, 3, 3000}, {44100, 8, 3, 3000}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			file := run(t, signal(c[3], c[1], 16), fmt.Sprintf("oggenc -Q -r -R %d -C %d -q %d -o - IN", c[0], c[1], c[2]))
			raw := run(t, file, "oggdec -Q -R -o - IN")
			// Raw output has Vorbis's order, which the specification gives.
			order := map[int][2]string{1: {"M", "M"}, 2: {"LR", "LR"}, 3: {"LCR", "LRC"}, 6: {"LCRlrS", "LRCSlr"},
				7: {"LCR<>cS", "LRCSc<>"}, 8: {"LCR<>lrS", "LRCSlr<>"}}[c[1]]
			var want []float32
			for ; len(raw) > 0; raw = raw[2*c[1]:] {
				for _, speaker := range order[1] {
					want = append(want, float32(int16(binary.LittleEndian.Uint16(raw[2*strings.IndexRune(order[0], speaker):])))/32768)
				}
			}
			compare(t, file, want, halfStep)
		})
	}
	for seed := range 6 {
		t.Run(fmt.Sprint("floor 0, residue ", seed%3), func(t *testing.T) {
			file := craftVorbis(seed)
			compare(t, file, samplesOf(t, run(t, file, "oggdec -Q -o - IN")), halfStep)
		})
	}
}

func TestFLACAgainstFlac(t *testing.T) {
	for _, c := range [][4]int{{8, 1, 16, 8000}, {16, 2, 577, 176400}, {24, 2, 4096, 12345}, {16, 6, 1152, 48000}, {24, 8, 256, 96000}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			file := run(t, signal(6000, c[1], c[0]), fmt.Sprintf("flac -s -c -8 --lax --force-raw-format --endian=little "+
				"--sign=signed --bps=%d --channels=%d -b %d --sample-rate=%d IN", c[0], c[1], c[2], c[3]))
			want := samplesOf(t, run(t, file, "flac -s -d -c IN"))
			compare(t, file, want, 0)
			compare(t, patched(file, 22, "\x00\x00\x00\x00"), want, 0) // with no length
		})
	}
}

func TestMP3AgainstFFmpeg(t *testing.T) {
	for _, name := range []string{"stereo.mp3", "mpeg2.mp3", "mono.mp3"} {
		t.Run(name, func(t *testing.T) {
			file := fixture(t, name)
			compare(t, file, samplesOf(t, run(t, file, "ffmpeg -v error -f mp3 -i IN -c:a pcm_f32le -f wav -")), 1.1/32767)
		})
	}
}
