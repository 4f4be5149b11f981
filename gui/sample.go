package gui

import "encoding/json"

// sampled returns what the simulation reads from a widget as recorded input: in a
// replay, what it read then.
func sampled[T any](w Widget, member string, value T) T {
	if !w.p.journal.Sampling() || w.IsTool() {
		return value
	}
	return recorded(w.p, w.Path()+"."+member, value)
}

// recorded is sampled for any question.
func recorded[T any](p *Plugin, question string, value T) T {
	if !p.journal.Sampling() {
		return value
	}
	live := false
	data, _ := p.journal.Sample("gui:"+question, func() ([]byte, error) {
		live = true
		return json.Marshal(value)
	})
	if live {
		return value
	}
	var answer T
	_ = json.Unmarshal(data, &answer) // a damaged recording gives zero, and then diverges
	return answer
}

// sampledSecret is sampled for a text that may be a password, of which a recording
// holds only whether there was one.
func sampledSecret(w Widget, member, text string) string {
	if !w.p.journal.Sampling() || text == "" || !w.secret() {
		return sampled(w, member, text)
	}
	if answer := sampled(w, member, mask); answer != mask || w.p.journal.Playing() {
		return answer
	}
	return text
}

// sampledWidget is sampled for an answer that is a widget, or none.
func (p *Plugin) sampledWidget(question string, w Widget) Widget {
	if !p.journal.Sampling() {
		return w
	}
	var path string
	if w.Alive() {
		path = w.Path()
	}
	e, _ := p.app.Registry.Lookup(recorded(p, question, path))
	return Widget{p.tree.nodes[e]}
}

func (n *node) secret() bool { return n.w.BoolProperty("MaskText", false) }
