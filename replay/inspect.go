package replay

import (
	"encoding/json"
	"fmt"
)

// Info describes a recording.
type Info struct {
	Header
	Ticks int `json:"ticks"`
	// Problem is empty unless the file was cut short, or is damaged after Ticks.
	Problem string `json:"problem,omitempty"`
}

// Inspect describes the recording in a file, without a game.
func Inspect(path string) (info Info, err error) {
	recording, err := readFile(path)
	if err != nil {
		return info, fmt.Errorf("%s: %w", path, err)
	} else if json.Unmarshal(recording.Header, &info.Header) != nil {
		return Info{}, fmt.Errorf("%s: its header is malformed", path)
	}
	if info.Ticks = recording.Ticks; recording.Damage != nil {
		info.Problem = recording.Damage.Error()
	} else if !recording.Ended {
		info.Problem = "it was cut short"
	}
	return info, nil
}
