package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/audio"
)

// isSound includes formats that are refused, so that the error says why.
func isSound(file string) bool {
	return slices.ContainsFunc([]string{".wav", ".ogg", ".oga", ".mp3", ".flac", ".opus", ".m4a", ".aac", ".aif", ".aiff"},
		func(extension string) bool { return hasExtension(file, extension) })
}

func inspectSound(w io.Writer, assets *asset.Server, id asset.ID, asJSON bool) error {
	f, err := audio.Inspect(assets, id)
	if err != nil {
		return err
	} else if asJSON {
		return json.NewEncoder(w).Encode(f)
	}
	text := fmt.Sprintf("format    %s\nrate      %d\nchannels  %d\nframes    %d\nduration  %.3f s\npeak      %.6f\nrms       %.6f\n",
		f.Format, f.Rate, f.Channels, f.Frames, f.Duration, f.Peak, f.RMS)
	if f.LoopEnd > 0 {
		text += fmt.Sprintf("loop      frames %d to %d\n", f.LoopStart, f.LoopEnd)
	}
	_, err = io.WriteString(w, text)
	return err
}
