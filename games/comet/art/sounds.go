package main

import (
	"math"

	"github.com/carina-engine/carina/games/internal/craft"
)

// reed is a soft square wave, after so many cycles.
func reed(cycles float64) float64 {
	return craft.Tone(1, cycles) + craft.Tone(3, cycles)/3 + craft.Tone(5, cycles)/5
}

// sweep glides from one pitch towards another while it fades.
func sweep(from, to, fading float64) craft.Wave {
	return func(t float64) float64 {
		left := math.Exp(-fading * t)
		return 0.3 * min(t/0.002, 1) * left * reed(to*t+(from-to)*(1-left)/fading)
	}
}

func hiss(t float64) float64 { return 2*chance(int(t*22050), 0, 7) - 1 }

// burst is noise over a falling thump. A brightness of 1 leaves the noise unfiltered.
func burst(brightness, fading float64) craft.Wave {
	rumble := 0.0
	return func(t float64) float64 {
		rumble += brightness * (hiss(t) - rumble)
		return min(t/0.002, 1) * math.Exp(-fading*t) * (0.6*rumble/math.Sqrt(brightness) + 0.4*craft.Tone(90-50*t, t))
	}
}

const (
	sixteenth    = 0.12
	musicSeconds = 64 * sixteenth
)

// music is four bars in A minor. Every note ends within its sixteenth, so it loops.
func music() craft.Wave {
	chords := [4][4]float64{{0, 3, 7, 12}, {-4, 0, 3, 8}, {3, 7, 10, 15}, {-2, 2, 5, 10}} // in semitones from A
	figure := [16]int{0, 2, 3, 2, 1, 2, 3, 1, 0, 2, 3, 2, 3, 2, 1, 2}
	return func(t float64) float64 {
		step := int(t / sixteenth)
		age, chord := t-float64(step)*sixteenth, chords[step/16%4]
		pitch := func(a, semitones float64) float64 { return a * math.Exp2(semitones/12) * age }
		sum := 0.13*reed(pitch(440, chord[figure[step%16]]))*math.Exp(-16*age) + 0.05*hiss(t)*math.Exp(-90*age)
		switch {
		case step%8 == 4:
			sum += 0.25 * hiss(t) * math.Exp(-28*age)
			fallthrough
		case step%4 == 0:
			sum += 0.5 * craft.Tone(1, 50*age+3*(1-math.Exp(-45*age))) * math.Exp(-14*age)
		default:
			sum += 0.24 * reed(pitch(55*float64(1+step%2), chord[0]))
		}
		return sum * min(age/0.002, (sixteenth-age)/0.01, 1)
	}
}
