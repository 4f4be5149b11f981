package ffmpeg

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/carina-engine/carina/video/internal/testfilm"
)

var update = flag.Bool("update", false, "generate the film of examples/video again")

const example = "../../../examples/video/films/count.webm"

func TestGenerateTheExample(t *testing.T) {
	if !*update {
		t.Skip("it runs with -update")
	}
	testfilm.Write(t, "-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709", "-c:v", "libvpx-vp9", "-crf", "36", "-b:v", "0", "-g", "30",
		"-c:a", "libopus", "-b:a", "32k", "-fflags", "+bitexact", example)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tools(t testing.TB) Tools {
	t.Helper()
	if testing.Short() {
		t.Skip("it starts processes")
	}
	testfilm.Need(t)
	found, err := Find()
	must(t, err)
	t.Cleanup(found.Wait)
	return found
}

func probe(t testing.TB, path string) *Film {
	t.Helper()
	path, err := filepath.Abs(path)
	must(t, err)
	f, err := tools(t).Probe(t.Context(), path)
	must(t, err)
	return f
}

var probedExample *Film

// exampleAt returns what a probe makes of the example, for another file.
func exampleAt(t testing.TB, path string) *Film {
	t.Helper()
	if probedExample == nil {
		probedExample = probe(t, example)
	}
	f := *probedExample
	f.tools, f.path = tools(t), path
	return &f
}

// watch returns a function that gives the picture at each of some rising times.
func watch(t testing.TB, f *Film, from float64) func(at float64) ([]byte, error) {
	ps := f.Pictures()
	t.Cleanup(ps.Close)
	ps.Seek(t.Context(), from, false)
	var shown []byte
	return func(at float64) ([]byte, error) {
		ps.Wait(at)
		p, _, err := ps.Take(at, 0)
		if p != nil {
			shown = p.Pixels
		}
		return shown, err
	}
}

// ycbcr is the closed form of ITU-R BT.601 and BT.709.
func ycbcr(rgb [3]float64, kr, kb float64, full bool) [3]byte {
	y := kr*rgb[0] + (1-kr-kb)*rgb[1] + kb*rgb[2]
	cb, cr := (rgb[2]-y)/(2*(1-kb)), (rgb[0]-y)/(2*(1-kr))
	if !full {
		y, cb, cr = 16+y*219/255, cb*224/255, cr*224/255
	}
	return [3]byte{byte(y + 0.5), byte(cb + 128.5), byte(cr + 128.5)}
}

func TestColoursSizesAndShapes(t *testing.T) {
	tools(t)
	want := [3]float64{200, 60, 30}
	cases := []struct {
		name                string
		width, height, wide int
		kr, kb              float64
		full                bool
		options             string
	}{
		{"709 of an odd size", 33, 17, 33, 0.2126, 0.0722, false, "-vf setparams=colorspace=bt709 -colorspace bt709 -color_range tv"},
		{"601 in full range with wide pixels", 32, 16, 48, 0.299, 0.114, true, "-vf setparams=colorspace=smpte170m,setsar=3/2 -colorspace smpte170m -color_range pc"},
		{"HD that does not say", 1288, 720, 1288, 0.2126, 0.0722, false, ""},
	}
	// One process encodes them all, since starting it is most of the cost.
	dir := t.TempDir()
	var inputs, outputs []string
	for i, c := range cases {
		v, chroma := ycbcr(want, c.kr, c.kb, c.full), (c.width+1)/2*((c.height+1)/2)
		planes := bytes.Join([][]byte{bytes.Repeat(v[:1], c.width*c.height), bytes.Repeat(v[1:2], chroma), bytes.Repeat(v[2:], chroma)}, nil)
		raw := filepath.Join(dir, c.name)
		must(t, os.WriteFile(raw, planes, 0o600))
		inputs = append(inputs, "-f", "rawvideo", "-pix_fmt", "yuv420p", "-s", fmt.Sprintf("%dx%d", c.width, c.height),
			"-color_range", map[bool]string{false: "tv", true: "pc"}[c.full], "-i", raw)
		outputs = append(append(outputs, strings.Fields(fmt.Sprintf("-map %d -c:v ffv1 %s", i, c.options))...), raw+".mkv")
	}
	testfilm.Run(t, nil, append(inputs, outputs...)...)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			f := probe(t, filepath.Join(dir, c.name+".mkv"))
			pixels, err := watch(t, f, 0)(0)
			must(t, err)
			if f.Width != c.wide || f.Height != c.height || len(pixels) != 4*c.wide*c.height || f.HasSound {
				t.Fatalf("%+v with %d bytes", f, len(pixels))
			}
			opaque := append(want[:], 255)
			for i, got := range pixels {
				if math.Abs(float64(got)-opaque[i%4]) > 2 {
					t.Fatalf("pixel %d is %v, not %v", i/4, pixels[i&^3:][:4], want)
				}
			}
		})
	}
}

func TestATurnedFilmStandsUpright(t *testing.T) {
	tools(t)
	// The left half is white, and the pixels are twice as wide as high.
	path, row := filepath.Join(t.TempDir(), "phone.mp4"), append(bytes.Repeat([]byte{255}, 16), make([]byte, 16)...)
	testfilm.Run(t, bytes.Repeat(row, 16), "-f", "rawvideo", "-pix_fmt", "gray", "-s", "32x16", "-i", "pipe:0", "-vf", "setsar=2", "-c:v", "mpeg4", path)
	data, err := os.ReadFile(path)
	must(t, err)
	// The matrix of a track's header, from ISO 14496-12: x' = -y and y' = x, a quarter turn clockwise.
	matrix := data[bytes.Index(data, []byte("tkhd"))+44:]
	copy(matrix, "\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\xff\xff\x00\x00\x00\x00\x00\x00")
	must(t, os.WriteFile(path, data, 0o600))
	f := probe(t, path)
	pixels, err := watch(t, f, 0)(0)
	must(t, err)
	if f.Width != 16 || f.Height != 64 || pixels[4*15] < 240 || pixels[4*16*63] > 15 {
		t.Errorf("%dx%d, with %d at the top right and %d at the bottom left", f.Width, f.Height, pixels[4*15], pixels[len(pixels)-4*16])
	}
}

// The film holds picture 10 until picture 70, starts at 5 s, and does not state its length.
func TestAVariableRateKeepsItsTimes(t *testing.T) {
	tools(t)
	path := filepath.Join(t.TempDir(), "live.mkv")
	testfilm.Run(t, nil, "-i", example, "-an", "-vf", "select='lte(n,10)+gte(n,70)',setpts=PTS-STARTPTS+5/TB", "-enc_time_base", "1/1000", "-c:v", "mpeg4", "-live", "1", path)
	f := probe(t, path)
	if math.Abs(f.Duration-3) > 0.002 {
		t.Errorf("it lasts %v", f.Duration)
	}
	at := watch(t, f, 2)
	for _, c := range [][2]float64{{2, 10}, {2.32, 10}, {2.34, 70}, {2.9, 87}} {
		if pixels, err := at(c[0]); err != nil || testfilm.Number(pixels) != int(c[1]) {
			t.Errorf("at %v s: picture %d, %v", c[0], testfilm.Number(pixels), err)
		}
	}
}

func TestSeeksAreExactInEachContainer(t *testing.T) {
	tools(t)
	dir := t.TempDir()
	mp4, ts := filepath.Join(dir, "-a: 100%d.mp4"), filepath.Join(dir, "a.ts")
	testfilm.Run(t, nil, "-i", example, "-vf", "setpts=N/30/TB", "-c:v", "mpeg4", "-bf", "2", "-g", "25", "-ar", "44100", "-ac", "2", mp4,
		"-vf", "setpts=N/30/TB", "-g", "25", ts)
	for _, path := range []string{mp4, ts} {
		f := probe(t, path)
		s := f.Sound(t.Context(), func() bool { return false })
		samples := make([]float32, Rate*s.Info().Channels)
		must(t, s.SeekFrame(1.25*Rate))
		_, err := s.Read(samples)
		must(t, errors.Join(err, s.Close()))
		beeps := testfilm.Beeps(samples, s.Info().Channels)
		if len(beeps) != 2 || beeps[0].Number != 3 || math.Abs(beeps[0].At-0.25) > 0.015 {
			t.Fatalf("%s: beeps %v", path, beeps)
		}
		at := watch(t, f, 1.25)
		for _, c := range [][2]float64{{0, 37}, {beeps[0].At - 0.012, 44}, {beeps[0].At + 0.012, 45}} {
			if pixels, err := at(1.25 + c[0]); err != nil || testfilm.Number(pixels) != int(c[1]) {
				t.Errorf("%s at %v s: picture %d, not %v; %v", path, 1.25+c[0], testfilm.Number(pixels), c[1], err)
			}
		}
	}
}

func TestACutFilmPlaysUpToTheDamage(t *testing.T) {
	data, err := os.ReadFile(example)
	must(t, err)
	path := filepath.Join(t.TempDir(), "cut.webm")
	must(t, os.WriteFile(path, data[:len(data)/2], 0o600))
	at := watch(t, exampleAt(t, path), 0)
	if pixels, err := at(0.52); err != nil || testfilm.Number(pixels) != 15 {
		t.Errorf("picture %d, %v", testfilm.Number(pixels), err)
	}
	if _, err := at(2.9); err == nil || !strings.Contains(err.Error(), "is damaged: File ended prematurely") {
		t.Errorf("got %v", err)
	}
}

func TestReportsAreHeldToTheLimits(t *testing.T) {
	for stream, want := range map[string]string{
		`"codec_type":"video","pix_fmt":"gray","width":16385,"height":2`:                             "over the limit",
		`"codec_type":"video","pix_fmt":"gray","width":8192,"height":8192`:                           "over the limit",
		`"codec_type":"video","pix_fmt":"gray","width":64,"height":64,"sample_aspect_ratio":"1:999"`: "over the limit",
		`"codec_type":"video","width":64,"height":64`:                                                "cannot be decoded",
		`"codec_type":"video","disposition":{"attached_pic":1}`:                                      "has no pictures",
		`"codec_type":"audio","channels":2`:                                                          "has no pictures",
	} {
		if _, err := parseReport([]byte(`{"streams":[{` + stream + `}]}`)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", stream, err)
		}
	}
}

func FuzzReport(f *testing.F) {
	f.Add([]byte(`{"streams":[{"codec_type":"video","pix_fmt":"yuv420p","width":64,"height":48,"sample_aspect_ratio":"4:3",` +
		`"color_space":"bt709","side_data_list":[{"rotation":-90}]}],"format":{"duration":"2.5","start_time":"-0.007"}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		parseStamp(text)
		if film, err := parseReport(text); err == nil && (min(film.Width, film.Height) < 1 || film.Width*film.Height > MaxPixels || strings.ContainsAny(film.filters, "/;[")) {
			t.Errorf("accepted %+v", film)
		}
	})
}

// BenchmarkPictures decodes the film that CARINA_FILM names, or else the example.
func BenchmarkPictures(b *testing.B) {
	path := os.Getenv("CARINA_FILM")
	if path == "" {
		path = example
	}
	f := probe(b, path)
	for b.Loop() {
		p, err := f.decodePictures(b.Context(), 0, false)
		must(b, err)
		go func() {
			for range p.stamps { // they are not needed
			}
		}()
		n, _ := io.CopyBuffer(struct{ io.Writer }{io.Discard}, p, make([]byte, 1<<20))
		must(b, p.finish())
		b.ReportMetric(float64(n)/float64(4*f.Width*f.Height), "pictures/op")
	}
}
