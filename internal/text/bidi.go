package text

import (
	"slices"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/shaping"
	classes "golang.org/x/text/unicode/bidi"
)

// directionOf is that of the first letter which has one, as rule P2 of Unicode's bidirectional algorithm says.
func directionOf(letters []rune) (di.Direction, bidi.Direction) {
	for _, r := range letters {
		if p, _ := classes.LookupRune(r); p.Class() == classes.L {
			break
		} else if p.Class() == classes.R || p.Class() == classes.AL {
			return di.DirectionRTL, bidi.RightToLeft
		}
	}
	return di.DirectionLTR, bidi.LeftToRight
}

// levelsOf returns each letter's embedding level, and one more. A span has one direction but only its first
// letter's level. So in left-to-right text the numbers that belong to a right-to-left phrase, at level 2, have
// to be told from the words beside them, at level 0.
func levelsOf(letters []rune, spans bidi.Runs, base bidi.Direction) []bidi.Level {
	levels := make([]bidi.Level, len(letters)+1)
	for i := range spans.NumRuns() {
		span := spans.Run(i)
		mixed := base == bidi.LeftToRight && (span.Level == 0 || span.Level == 2)
		inNumber := span.Level == 2
		for at := span.Start; at < span.End; at++ {
			if levels[at] = span.Level; !mixed {
				continue
			}
			switch classOf(letters, at) {
			case classes.AN:
				inNumber = true
			case classes.EN, classes.ET, classes.NSM, classes.BN:
			case classes.CS, classes.ES:
				next := classOf(letters[:span.End], at+1)
				inNumber = inNumber && (next == classes.EN || next == classes.AN)
			default:
				inNumber = false
			}
			if levels[at] = 0; inNumber {
				levels[at] = 2
			}
		}
	}
	return levels
}

func classOf(letters []rune, at int) classes.Class {
	if at >= len(letters) {
		return classes.B
	}
	p, _ := classes.LookupRune(letters[at])
	return p.Class()
}

// reorder puts a line's runs from left to right, by rule L2. The wrapper's own order knows only directions, and
// so splits a right-to-left phrase at a number.
func reorder(line shaping.Line, levels []bidi.Level) {
	var highest bidi.Level
	for _, run := range line {
		highest = max(highest, levels[run.Runes.Offset])
	}
	for level := highest; level > 0; level-- {
		first := 0
		for i := range len(line) + 1 {
			if i == len(line) || levels[line[i].Runes.Offset] < level {
				slices.Reverse(line[first:i])
				first = i + 1
			}
		}
	}
}
