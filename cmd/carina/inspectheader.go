package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/carina-engine/carina/replay"
	"github.com/carina-engine/carina/save"
)

func hasExtension(file, extension string) bool {
	return strings.EqualFold(filepath.Ext(file), extension)
}

func hasHeader(file string) bool { return hasExtension(file, ".save") || hasExtension(file, ".replay") }

func headerOf(file string) (any, error) {
	if hasExtension(file, ".replay") {
		return replay.Inspect(file)
	}
	game, info, err := save.Inspect(file)
	return map[string]any{
		"game": game, "version": info.Version, "time": time.UnixMilli(info.Time).UTC().Format(time.RFC3339),
		"tick": info.Tick, "seconds": info.Seconds, "size": info.Size, "meta": info.Meta,
	}, err
}

// inspectHeader prints what a save or a replay says of itself.
func inspectHeader(w io.Writer, file string, asJSON bool) error {
	header, err := headerOf(file)
	if err != nil {
		return err
	} else if asJSON {
		return json.NewEncoder(w).Encode(header)
	}
	var facts map[string]json.RawMessage
	data, err := json.Marshal(header)
	if err == nil {
		err = json.Unmarshal(data, &facts)
	}
	for _, name := range slices.Sorted(maps.Keys(facts)) {
		text := string(facts[name])
		// Control characters stay escaped, since the file may be a stranger's.
		if plain, notText := strconv.Unquote(text); notText == nil && !strings.Contains(text, `\`) {
			text = plain
		}
		if err == nil {
			_, err = fmt.Fprintf(w, "%-10s%s\n", name, text)
		}
	}
	return err
}
