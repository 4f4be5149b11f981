package anim

import "slices"

// maxFading bounds the clips that a layer is still fading from.
const maxFading = 8

// crossfade goes from a mix of tracks to one. The mix is what was showing when it
// started, in those proportions, so one that interrupts another changes no weight.
type crossfade struct {
	Now                   track
	Fading                []track
	Seconds, Elapsed, Was float64
}

func (x *crossfade) set(from *crossfade) {
	room := x.Fading[:0]
	*x = *from
	room = append(room, from.Fading...)
	x.Fading = room
}

// progress returns how far it was a part of a tick ago, from 0 to 1.
func (x *crossfade) progress(back float64) float32 {
	if elapsed := x.Elapsed - float64((x.Elapsed-x.Was)*back); len(x.Fading) > 0 && elapsed < x.Seconds {
		return float32(elapsed / x.Seconds)
	}
	return 1
}

// track returns the one that plays for 0, and then those that fade, each with its
// weight at some progress.
func (x *crossfade) track(i int, progress float32) (*track, float32) {
	if i == 0 {
		return &x.Now, progress + float32(x.Now.Share*(1-progress))
	}
	t := &x.Fading[i-1]
	return t, t.Share * (1 - progress)
}

// start fades to a track. If it may resume, and the same clip is still fading out,
// that comes back from where it is.
func (x *crossfade) start(t track, seconds float32, resume bool) {
	progress := x.progress(0)
	for i := range len(x.Fading) + 1 {
		old, weight := x.track(i, progress)
		old.Share = weight
	}
	fading := x.Fading[:0]
	if seconds > 0 {
		fading = slices.DeleteFunc(append(x.Fading, x.Now), func(t track) bool { return !(t.Share > 0) })
	}
	same := slices.IndexFunc(fading, func(old track) bool { return old.Clip == t.Clip && (t.Clip == "" || resume && old.Mode == t.Mode) })
	if same >= 0 {
		old := fading[same]
		old.Speed, old.Serial, old.Mode, old.Laps, old.Before, old.Played = t.Speed, t.Serial, t.Mode, 0, 0, 0
		t, fading = old, slices.Delete(fading, same, same+1)
	}
	if len(fading) > maxFading {
		fading = dropLightest(fading, t.Share)
	}
	*x = crossfade{Now: t, Fading: fading, Seconds: float64(seconds)}
}

// dropLightest shares the lightest track's weight among the others.
func dropLightest(tracks []track, elsewhere float32) []track {
	lightest := 0
	for i := range tracks {
		if tracks[i].Share < tracks[lightest].Share {
			lightest = i
		}
	}
	scale := (1 - elsewhere) / max(1-elsewhere-tracks[lightest].Share, 1e-9)
	for i := range tracks {
		tracks[i].Share *= scale
	}
	return slices.Delete(tracks, lightest, lightest+1)
}

// step lets go of what has faded only a tick later, when no frame shows it any more.
func (x *crossfade) step(seconds float64) {
	if len(x.Fading) > 0 && x.Elapsed < x.Seconds {
		x.Was, x.Elapsed = x.Elapsed, x.Elapsed+seconds
	} else if x.Seconds != 0 {
		x.Fading, x.Now.Share, x.Seconds, x.Elapsed, x.Was = x.Fading[:0], 0, 0, 0, 0
	}
}
