package scriptjs

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
)

// mostPasses bounds how often one load takes top-level code past one await.
const mostPasses = 10_000

// startUp follows the modules' top-level code through its awaits. No snapshot
// can hold a running function, but it can say where that was.
type startUp struct {
	waiting []*suspension     // oldest first
	passes  map[string]uint64 // how often each site has been left
	places  map[place]string
	round   *round  // that is running
	ahead   float64 // the time that a catch-up has reached
	sweepAt int

	batches   map[stretch]*handleSet
	restoring *notes // of the snapshot that is being restored

	progress, handles string // the latest notes; handles is empty when out of date
	buffer            []byte
}

// suspension is a wait, or another promise of the engine, that top-level code asked for.
type suspension struct {
	module *evaluation
	origin string
	// site has a digest for each call on the stack, innermost first.
	site  string
	ticks float64
	at    float64
	timer *timer // nil unless it is a wait
	// hurry makes the result come now, if it can.
	hurry         func()
	hook          *hook
	arrived, done bool
}

// stretch is the code that runs from a site, or from the start of a module, to
// the next await.
type stretch struct {
	module asset.ID
	site   string
}

type place struct {
	file         string
	by           *evaluation
	line, column int
}

func digest(text string) uint64 { return uint64(crc32.ChecksumIEEE([]byte(text))) }

// atTop reports whether top-level code is running, or an async function that it called.
func (rt *runtime) atTop() bool {
	s := rt.scope
	return s.module != nil && s.owner == nil && (s.top || s.module.running) && !rt.presenting()
}

// settingUp reports whether the running code may be setting the game up, and so
// be alike in every process. After an await that depends on what follows, since a
// loop plays the game; then it also returns where to note what the code makes.
func (rt *runtime) settingUp() (may bool, after *round) {
	if !rt.atTop() {
		return false, nil
	}
	ev, r := rt.scope.module, rt.startUp.round
	if ev.running || r == nil {
		return ev.running || rt.app.Systems.Clock().Tick == 0, nil
	}
	return !r.loops && r.from.module == ev, r
}

// round is one run of a stretch that follows an await.
type round struct {
	from    *suspension
	handles handleSet
	timers  []*timer
	loops   bool // it ends at an await that has been passed before, or an earlier round has set up
}

// callSite knows each call by its line's text, so that a release may move lines.
func (rt *runtime) callSite() (site string) {
	for _, f := range rt.vm.CaptureCallStack(mostFrames, nil) {
		at := place{f.SrcName(), rt.scope.module, f.Position().Line, f.Position().Column}
		name, known := rt.startUp.places[at]
		if !known {
			name = rt.nameOfPlace(at)
			rt.startUp.places[at] = name
		}
		site += name
	}
	return site
}

func (rt *runtime) nameOfPlace(at place) string {
	for m, ev := range rt.modules {
		if m.Name != at.file || ev.retired || at.line < 1 {
			continue
		}
		text, twins := m.Line(at.line), 0
		for line := 1; line < at.line; line++ {
			if m.Line(line) == text {
				twins++
			}
		}
		return fmt.Sprintf("%08x", digest(fmt.Sprintln(m.ID, text, twins, at.column)))
	}
	return ""
}

// suspend notes that top-level code will go on with a hook. Elsewhere it returns nil.
func (rt *runtime) suspend(h *hook, t *timer, ticks float64) *suspension {
	if !rt.atTop() {
		return nil
	}
	u := &rt.startUp
	if len(u.waiting) >= u.sweepAt {
		u.sweepAt = 2*len(u.pending()) + 16
	}
	s := &suspension{module: rt.scope.module, origin: h.origin, site: rt.callSite(), ticks: ticks, hook: h, timer: t}
	if r := u.round; r != nil && (u.passes[s.site] > 0 || strings.HasPrefix(r.from.site, s.site)) {
		r.loops = true
	}
	s.at = max(u.ahead, float64(rt.app.Systems.Clock().Tick)) + ticks
	if u.waiting = append(u.waiting, s); t != nil {
		t.suspension = s
	}
	return s
}

func (u *startUp) pending() []*suspension {
	u.waiting = slices.DeleteFunc(u.waiting, func(s *suspension) bool { return s.done || s.hook.over() })
	return u.waiting
}

// resume fires a hook, which ends a suspension unless that is nil.
func (rt *runtime) resume(s *suspension, h *hook) {
	if s == nil {
		rt.fire(h)
		return
	}
	u, at := &rt.startUp, stretch{s.module.id, s.site}
	outer, r := u.round, &round{from: s, handles: handleSet{by: s.module}, loops: u.batches[at] != nil}
	u.round, s.done, h.stopped = r, true, true
	u.passes[s.site]++
	rt.fire(h)
	if u.round = outer; r.loops || len(r.handles.nodes)+len(r.timers) == 0 {
		return
	}
	u.batches[at], u.handles = &r.handles, ""
	for _, t := range r.timers {
		rt.timers.name(t)
		if orphan := rt.timers.kept[t.key]; orphan != nil && orphan.fn == nil {
			orphan.stopped = true
		}
		rt.timers.kept[t.key] = t
	}
}

// pair matches two lists by each test in turn. It returns, for each item of the
// first, the index of its match or -1.
func pair[A, B any](as []A, bs []B, tests ...func(A, B) bool) []int {
	matches, taken := slices.Repeat([]int{-1}, len(as)), make([]bool, len(bs))
	for _, alike := range tests {
		free := 0
		for i, a := range as {
			for free < len(bs) && taken[free] {
				free++
			}
			for j := free; j < len(bs) && matches[i] < 0; j++ {
				if !taken[j] && alike(a, bs[j]) {
					matches[i], taken[j] = j, true
				}
			}
		}
	}
	return matches
}

// counterparts finds the saved game's suspension for each of this one's.
func counterparts(waiting []*suspension, saved []notedWait) []int {
	// An async function has its callers on the stack only until its first await.
	near := func(s *suspension, n notedWait) bool {
		return s.module.id == n.module && (strings.HasPrefix(s.site, n.site) || strings.HasPrefix(n.site, s.site))
	}
	return pair(waiting, saved,
		func(s *suspension, n notedWait) bool { return s.ticks == n.ticks && s.site == n.site && near(s, n) },
		func(s *suspension, n notedWait) bool { return s.ticks == n.ticks && near(s, n) },
		near)
}

// catchUp takes top-level code past the awaits that a saved game had passed, in
// the order of their times. The load then replaces whatever that did to the world.
func (rt *runtime) catchUp(saved *notes) {
	u := &rt.startUp
	defer func() { u.ahead = 0 }()
	for moved := true; moved; {
		moved = false
		for _, s := range rt.behind(saved) {
			if saved.spent[s.site] >= saved.allowance(s) {
				continue
			}
			if s.hurry != nil && !s.arrived {
				s.hurry()
			}
			if moved = s.arrived || s.timer != nil; moved {
				saved.spent[s.site]++
				u.ahead = max(u.ahead, s.at)
				rt.resume(s, s.hook)
				break
			}
		}
	}
	for i, match := range counterparts(u.pending(), saved.waits) {
		if s := u.waiting[i]; match >= 0 && saved.waits[match].arrived && !s.arrived && s.hurry != nil {
			s.hurry()
		}
	}
}

// behind lists the suspensions that the saved game was not in, soonest first.
func (rt *runtime) behind(saved *notes) (list []*suspension) {
	waiting := rt.startUp.pending()
	for i, match := range counterparts(waiting, saved.waits) {
		if match < 0 {
			list = append(list, waiting[i])
		}
	}
	slices.SortStableFunc(list, func(a, b *suspension) int { return cmp.Compare(a.at, b.at) })
	return list
}

// allowance says how often a catch-up may pass a suspension's site.
func (n *notes) allowance(s *suspension) uint64 {
	if n.passes[s.site] == 0 && !s.module.finished && slices.Contains(n.finished, s.module.id) {
		return mostPasses // a release has added or edited it
	}
	return min(n.passes[s.site], mostPasses)
}

// warnOfStragglers names the top-level code that a load could not bring far enough.
func (rt *runtime) warnOfStragglers(saved *notes) {
	const after = "; the load could not take it that far, so it goes on in the loaded world"
	told := map[asset.ID]bool{}
	for _, s := range rt.behind(saved) {
		if id := s.module.id; !told[id] && saved.spent[s.site] > 0 {
			told[id] = true
			rt.app.Log.Warn(s.origin + ": top-level code had left this await in the saved game" + after)
		}
	}
	for _, id := range saved.finished {
		ev := rt.modules[rt.plugin.loader.Loaded(id)]
		// What waits for the load itself means to run after it.
		waits := slices.ContainsFunc(rt.startUp.waiting, func(s *suspension) bool { return s.module == ev && s.hurry != nil })
		if ev != nil && !ev.finished && !told[id] && !waits {
			rt.app.Log.Warn(ev.source.Name + ": its top-level code had finished in the saved game" + after)
		}
	}
}
