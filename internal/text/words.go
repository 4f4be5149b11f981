package text

import (
	"iter"

	"github.com/go-text/typesetting/segmenter"
)

// Words splits a text wherever a line may be broken. Spaces stay with the word before them.
func Words(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var seg segmenter.Segmenter
		seg.Init([]rune(s))
		for lines := seg.LineIterator(); lines.Next() && yield(string(lines.Line().Text)); {
		}
	}
}
