package render

import (
	"fmt"
	"slices"

	"github.com/carina-engine/carina/geom"
)

// meter is the overlay of frame times.
type meter struct {
	on    bool
	times [120]float32 // in seconds; a ring
	next  int

	// The text sums up a stretch of frames, so that it can be read.
	text         string
	frames       int
	total, worst float32
}

func (m *meter) note(seconds float32, stats Stats) {
	const stretch = 0.25
	m.times[m.next], m.next = seconds, (m.next+1)%len(m.times)
	m.frames, m.total, m.worst = m.frames+1, m.total+seconds, max(m.worst, seconds)
	if m.total >= stretch || m.text == "" && m.total > 0 {
		mean := m.total / float32(m.frames)
		m.text = fmt.Sprintf("%.0f fps   %.1f ms   worst %.1f ms\n%d calls   %d instances", 1/mean, 1000*mean, 1000*m.worst, stats.DrawCalls, stats.Instances)
		m.frames, m.total, m.worst = 0, 0, 0
	}
}

// draw shows a bar for each frame, with lines at a 60th and a 30th of a second.
func (m *meter) draw(c *Canvas) {
	const margin, bar, textHeight, graph = 8, 2, 38, 50
	perSecond := graph / max(0.05, slices.Max(m.times[:]))
	width := float32(bar * len(m.times))
	left := c.Size().X - width - 2*margin
	bottom := float32(2*margin + textHeight + graph)
	c.Rect(left-margin, margin, width+2*margin, bottom, geom.RGBA(0, 0, 0, 0.65))
	c.Text(m.text, left, 1.5*margin, 14, white())
	for i := range m.times {
		seconds, color := m.times[(m.next+i)%len(m.times)], geom.RGB(0.35, 0.85, 0.4)
		if seconds > 1.0/29 {
			color = geom.RGB(0.95, 0.35, 0.3)
		} else if seconds > 1.0/57 {
			color = geom.RGB(0.95, 0.8, 0.25)
		}
		height := seconds * perSecond
		c.Rect(left+float32(bar*i), bottom-height, bar, height, color)
	}
	for _, rate := range [...]float32{60, 30} {
		c.Rect(left, bottom-perSecond/rate, width, 1, geom.RGBA(1, 1, 1, 0.4))
	}
}
