package profile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Saved runs must open in every later release. Add fields freely; raise the
// version only if an older release would misread the file.
const (
	formatName    = "carina-bench"
	formatVersion = 1
	largestFile   = 64 << 20
)

// report is one run, as it is printed and saved.
type report struct {
	Format    string         `json:"format"`
	Version   int            `json:"version"`
	Game      string         `json:"game"`
	Sweep     *setting       `json:"sweep,omitempty"`
	Machine   Machine        `json:"machine"`
	Workers   int            `json:"workers"`
	SIMD      bool           `json:"simd"`
	Renderer  string         `json:"renderer"`
	Warmup    int            `json:"warmup"`
	Frames    int            `json:"frames"`
	Entities  int            `json:"entities"`   // after the last measured frame
	DrawCalls int            `json:"draw_calls"` // in the median frame
	Probe     machineSpeed   `json:"probe"`
	GC        collections    `json:"gc"`
	Frame     stats          `json:"frame"`
	Systems   []systemStats  `json:"systems"`
	Scripts   []ScriptSystem `json:"script_systems,omitempty"`
	Baseline  *comparison    `json:"baseline,omitempty"`
}

type setting struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type collections struct {
	Cycles     int           `json:"cycles"`
	PauseTotal time.Duration `json:"pause_total_ns"`
	PauseWorst time.Duration `json:"pause_worst_ns"`
}

type systemStats struct {
	Name  string `json:"name"`
	Stage string `json:"stage"`
	stats
}

type stats struct {
	Runs   int           `json:"runs"`
	Median time.Duration `json:"median_ns"`
	P99    time.Duration `json:"p99_ns"`
	Worst  time.Duration `json:"worst_ns"`
	Total  time.Duration `json:"total_ns"`
	// Allocs and Bytes are means per run, or nil if they were not counted.
	Allocs *float64 `json:"allocs"`
	Bytes  *float64 `json:"bytes"`
	// Shared says that several workers had a part in some run.
	Shared bool `json:"shared"`
	// Batches holds the median of each tenth of the runs. They show how steady
	// the time was, to a comparison and to benchstat.
	Batches []time.Duration `json:"batches_ns"`
}

const batchCount = 10

func summarize(times []time.Duration) stats {
	sorted := slices.Sorted(slices.Values(times))
	s := stats{Runs: len(times), Median: percentile(sorted, 50), P99: percentile(sorted, 99), Worst: sorted[len(sorted)-1]}
	for _, t := range times {
		s.Total += t
	}
	batches := min(batchCount, len(times))
	for i := range batches {
		batch := times[i*len(times)/batches : (i+1)*len(times)/batches]
		s.Batches = append(s.Batches, percentile(slices.Sorted(slices.Values(batch)), 50))
	}
	return s
}

// percentile is the nearest-rank kind: always one of the values.
func percentile[T any](sorted []T, p int) T { return sorted[(len(sorted)*p+99)/100-1] }

func (s *stats) setAllocations(allocs, bytes uint64, runs int) {
	if runs > 0 {
		s.Allocs, s.Bytes = new(float64(allocs)/float64(runs)), new(float64(bytes)/float64(runs))
	}
}

func (r *report) system(name string) *stats {
	for i := range r.Systems {
		if r.Systems[i].Name == name {
			return &r.Systems[i].stats
		}
	}
	return nil
}

// writeJSON writes one line, which can be told from whatever the game prints.
func (r *report) writeJSON(w io.Writer) error { return json.NewEncoder(w).Encode(r) }

func (r *report) save(path string) error {
	own := *r
	own.Baseline = nil
	text, err := json.MarshalIndent(own, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o666)
}

func loadReport(path string) (*report, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	// A Windows shell saves redirected output with a byte order mark, or as UTF-16.
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), largestFile+1))
	if err != nil {
		return nil, err
	}
	if len(text) > largestFile {
		return nil, fmt.Errorf("%s: larger than %d MiB, the limit for a saved run", path, largestFile>>20)
	}
	r, err := parseReport(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// parseReport reads a saved run, or finds the one that --json printed among a
// game's own output.
func parseReport(text []byte) (*report, error) {
	const opening = `{"format":"` + formatName + `"`
	firstLine := 1
	switch n := bytes.Count(text, []byte(opening)); {
	case n > 1:
		return nil, fmt.Errorf("holds %d runs, and a baseline is one", n)
	case n == 1:
		start := bytes.Index(text, []byte(opening))
		firstLine += bytes.Count(text[:start], []byte("\n"))
		text = text[start:]
	}
	const notARun = "not a saved run; make one with --save"
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return nil, errors.New(notARun)
	}
	// The decoder fills in what it can, so the version is known even where a
	// later one gives a field another type.
	r := new(report)
	err := json.NewDecoder(bytes.NewReader(text)).Decode(r)
	lineAt := func(offset int64) int {
		return firstLine + bytes.Count(text[:min(int(offset), len(text))], []byte("\n"))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: %w", lineAt(syntax.Offset-1), err)
	}
	wrongType, isWrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err != nil && !isWrongType:
		return nil, fmt.Errorf("line %d: the file is cut short", lineAt(int64(len(text))))
	case r.Format != formatName:
		return nil, errors.New(notARun)
	case r.Version > formatVersion:
		return nil, fmt.Errorf("has format version %d, and this release reads up to %d; update Carina", r.Version, formatVersion)
	case isWrongType:
		return nil, fmt.Errorf("line %d: %s cannot be this %s", lineAt(wrongType.Offset), wrongType.Field, wrongType.Value)
	case r.Version < 1 || !r.Frame.complete():
		return nil, errors.New("lacks its version or the frame's times; make it again with --save")
	}
	for _, s := range r.Systems {
		if !s.complete() {
			return nil, fmt.Errorf("lacks the times of %q; make it again with --save", s.Name)
		}
	}
	return r, nil
}

// complete tells a missing median from a real 0 by the batches: the median of
// the whole is never below all of theirs.
func (s *stats) complete() bool {
	return s.Runs > 0 && len(s.Batches) > 0 && slices.Min(s.Batches) >= 0 && s.Median >= slices.Min(s.Batches)
}
