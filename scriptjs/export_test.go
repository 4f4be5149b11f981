package scriptjs

import "time"

// SetLimits lowers the limits, so that a test need not wait for them.
func (p *Plugin) SetLimits(call time.Duration, heap uint64) { p.limits = limits{call, call, heap} }

// Started reports whether there is an interpreter.
func (p *Plugin) Started() bool { return p.rt != nil }

// Nodes counts the handles that the plugin keeps alive.
func (p *Plugin) Nodes() int { return len(p.rt.nodes) }

// ExportNames lists what the module "carina" exports.
func (p *Plugin) ExportNames() []string { return exportNames(p.app.Registry) }

// DecodeState reads a behaviour's saved state.
func (p *Plugin) DecodeState(data []byte) error {
	if !validState(data) {
		return errDamaged
	}
	rt := p.runtime()
	if f := rt.do(&rt.tickScope, p.limits.call, func() { rt.decodeState(data) }); f != nil {
		return f
	}
	return nil
}

// NodeMembers lists what every node has.
func NodeMembers() []string {
	return append(nodeProperties[:len(nodeProperties):len(nodeProperties)], nodeMethods...)
}

// Reencode reads the scripts' part of a snapshot, and returns it written again and its states.
func Reencode(data []byte) (again []byte, states [][]byte, err error) {
	record, err := decodeRecord(data)
	for _, in := range record.behaviours {
		if in.state != nil {
			states = append(states, in.state)
		}
	}
	return record.encode(), states, err
}
