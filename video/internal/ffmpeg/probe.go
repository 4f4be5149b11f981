package ffmpeg

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The limits of a film.
const (
	MaxSide     = 16384
	MaxPixels   = 1 << 25 // 8K fits, and the pictures in memory stay under 1 GiB
	MaxDuration = 24 * 60 * 60
)

// Film is a file that has been probed.
type Film struct {
	Width, Height int // upright, in square pixels
	Duration      float64
	HasSound      bool

	tools       Tools
	path        string
	origin      float64 // the timestamp of its start
	picture     int     // the stream
	sound       int
	mono        bool
	filters     string // from what is decoded to RGBA
	passthrough string // the option that keeps pictures from being repeated or dropped
}

// report is what ffprobe prints.
type report struct {
	Libraries []struct {
		Name  string
		Major int
	} `json:"library_versions"`
	Streams []stream
	Format  struct {
		Name     string `json:"format_name"`
		Start    string `json:"start_time"`
		Duration string
	}
}

type stream struct {
	Index, Width, Height, Channels int

	Type        string `json:"codec_type"`
	Aspect      string `json:"sample_aspect_ratio"`
	Layout      string `json:"pix_fmt"`
	Matrix      string `json:"color_space"`
	Range       string `json:"color_range"`
	Fields      string `json:"field_order"`
	Disposition struct {
		Cover int `json:"attached_pic"`
	}
	SideData []struct{ Rotation float64 } `json:"side_data_list"`
}

const entries = "library_version=name,major:format=format_name,start_time,duration:stream_disposition=attached_pic:stream_side_data=rotation:" +
	"stream=index,width,height,channels,codec_type,sample_aspect_ratio,pix_fmt,color_space,color_range,field_order"

// Probe finds out what the file at an absolute path holds.
func (t Tools) Probe(ctx context.Context, path string) (*Film, error) {
	p, err := t.start(ctx, t.FFprobe, path, append([]string{"-of", "json", "-show_library_versions", "-show_entries", entries}, input(path)...))
	if err != nil {
		return nil, err
	}
	text, _ := io.ReadAll(io.LimitReader(p, 1<<20)) // finish knows the cause
	if err := p.finish(); err != nil {
		return nil, err
	}
	f, err := parseReport(text)
	if err != nil {
		if said := p.complaint(); said != "" {
			err = fmt.Errorf("%w (%s)", err, said)
		}
		return nil, err
	}
	if f.tools, f.path = t, path; f.Duration == 0 {
		if err := f.measure(ctx); err != nil {
			return nil, err
		}
	}
	if !(f.Duration >= 0.001 && f.Duration <= MaxDuration) {
		return nil, fmt.Errorf("lasts %g seconds, but a film must last from 1 ms to 24 hours", f.Duration)
	}
	f.Duration = math.Round(f.Duration*Rate) / Rate // so that pictures and sound loop alike
	return f, nil
}

// number returns 0 for what is none, such as "N/A".
func number(text string) float64 {
	if x, err := strconv.ParseFloat(text, 64); err == nil && math.Abs(x) < 1e12 {
		return x
	}
	return 0
}

func parseReport(text []byte) (*Film, error) {
	var r report
	if err := json.Unmarshal(text, &r); err != nil {
		return nil, fmt.Errorf("ffprobe's report cannot be read: %w", err)
	}
	f := &Film{origin: max(number(r.Format.Start), 0), Duration: number(r.Format.Duration), passthrough: "-fps_mode"}
	if strings.HasPrefix(r.Format.Name, "matroska") && f.Duration > f.origin {
		f.Duration -= f.origin // it states its end
	}
	for _, l := range r.Libraries {
		if l.Name == "libavformat" && l.Major < 60 { // before FFmpeg 6
			f.passthrough = "-vsync"
		}
	}
	if i := slices.IndexFunc(r.Streams, func(s stream) bool { return s.Type == "audio" && s.Channels > 0 }); i >= 0 {
		f.HasSound, f.sound, f.mono = true, r.Streams[i].Index, r.Streams[i].Channels == 1
	}
	i := slices.IndexFunc(r.Streams, func(s stream) bool { return s.Type == "video" && s.Disposition.Cover == 0 })
	if i < 0 {
		return nil, errors.New("has no pictures")
	}
	return f, f.convertFrom(r.Streams[i])
}

var withAlpha = regexp.MustCompile(`^(yuva|ya|gbrap|rgba|bgra|argb|abgr|pal8)`)

// convertFrom works out the size, and the filters that lead there.
func (f *Film) convertFrom(s stream) error {
	if s.Width < 1 || s.Height < 1 || s.Layout == "" {
		return errors.New("its pictures cannot be decoded")
	}
	width, height := float64(s.Width), float64(s.Height)
	if across, down, _ := strings.Cut(s.Aspect, ":"); number(across) > 0 && number(down) > 0 {
		ratio := number(across) / number(down)
		width, height = math.Round(width*max(ratio, 1)), math.Round(height/min(ratio, 1))
	}
	for _, side := range s.SideData {
		if math.Abs(math.Mod(math.Abs(side.Rotation), 180)-90) < 1 { // ffmpeg turns it before our filters
			width, height = height, width
		}
	}
	if !(width <= MaxSide && height <= MaxSide && width*height <= MaxPixels) {
		return fmt.Errorf("is %.0fx%.0f, over the limit of 16,384 pixels a side and 33,554,432 in all", width, height)
	}
	f.Width, f.Height, f.picture = int(width), int(height), s.Index

	matrix, levels := "bt601", "tv"
	switch s.Matrix {
	case "bt709", "fcc", "smpte240m":
		matrix = s.Matrix
	case "bt2020nc", "bt2020c":
		matrix = "bt2020"
	case "", "unknown", "reserved": // players take HD for BT.709, but ffmpeg would not
		if s.Width >= 1280 || s.Height > 576 {
			matrix = "bt709"
		}
	}
	if s.Range == "pc" || s.Range != "tv" && !strings.HasPrefix(s.Layout, "yuv") || strings.HasPrefix(s.Layout, "yuvj") {
		levels = "auto"
	}
	if slices.Contains([]string{"tt", "bb", "tb", "bt"}, s.Fields) {
		f.filters = "yadif=deint=interlaced,"
	}
	// The vector code is six times as fast. It does not smooth the colour, which
	// shows in a small film, and it leaves out a row's odd pixels.
	flags := "bilinear+accurate_rnd+full_chroma_int"
	if min(f.Width, f.Height) >= 720 && f.Width%8 == 0 && f.Height%2 == 0 {
		flags = "bilinear"
	}
	f.filters += fmt.Sprintf("scale=%d:%d:in_color_matrix=%s:in_range=%s:flags=%s,", f.Width, f.Height, matrix, levels, flags)
	if withAlpha.MatchString(s.Layout) {
		f.filters += "format=rgb24," // a film is opaque
	}
	f.filters += "format=rgba"
	return nil
}

// measure finds the end of a film that does not state it, as a live recording does not.
func (f *Film) measure(ctx context.Context) error {
	p, err := f.tools.start(ctx, f.tools.FFprobe, f.path, append([]string{"-of", "csv=p=0", "-show_entries", "packet=pts_time,duration_time"}, input(f.path)...))
	if err != nil {
		return err
	}
	for lines := bufio.NewScanner(p); lines.Scan(); {
		start, rest, _ := strings.Cut(lines.Text(), ",")
		length, _, _ := strings.Cut(rest, ",")
		f.Duration = max(f.Duration, number(start)+number(length)-f.origin)
	}
	return p.finish()
}

// decode starts ffmpeg on one stream. It keeps the file's timestamps, which it
// would otherwise shift in some containers by when that stream starts.
func (f *Film) decode(ctx context.Context, stream int, from float64, before []string, after ...string) (*process, error) {
	args := append([]string{"-nostdin", "-copyts"}, before...)
	if from > 0 {
		args = append(args, "-ss", strconv.FormatFloat(from, 'f', 6, 64))
	}
	args = slices.Concat(args, input(f.path), []string{"-map", "0:" + strconv.Itoa(stream)}, after, []string{"-flush_packets", "1", "pipe:1"})
	return f.tools.start(ctx, f.tools.FFmpeg, f.path, args)
}

// Lap splits a time that counts on through a loop into the start of its lap and the rest.
func (f *Film) Lap(at float64, loop bool) (start, within float64) {
	if loop {
		start = math.Floor(at/f.Duration) * f.Duration
	}
	return start, max(at-start, 0)
}
