package craft

import (
	"fmt"
	"os"
	"path/filepath"
)

// Files are the builders of a game's art, by the names of their files.
type Files map[string]func() ([]byte, error)

// Write is a generator's main function: it builds the files into the folder that
// the command line names, and exits if it cannot.
func Write(files Files) {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: art FOLDER")
		os.Exit(2)
	}
	for name, build := range files {
		data, err := build()
		if err == nil {
			err = os.WriteFile(filepath.Join(os.Args[1], name), data, 0o644)
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "art: %s: %v\n", name, err)
			os.Exit(1)
		}
	}
}
