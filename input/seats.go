package input

import (
	"encoding/json"
	"fmt"
	"math/bits"
	"slices"
)

// signalKind is the command that has the service emit a signal: a JSON list of
// its name and arguments.
const signalKind = "input.signal"

// seats says which devices there are, and whose.
type seats struct {
	pads       [deviceCount]pad
	owners     [deviceCount]uint8 // a bit for each player; kept while a pad is unplugged
	everSeated uint8              // the players who have had a device, and so have readers
	lastUsed   [MaxPlayers]device
	wasPlugged deviceSet
	joinWith   []binding
}

type pad struct {
	name string
	kind DeviceKind // Keyboard while nothing is plugged in
}

// DeviceKind says what sort of controls a device has.
type DeviceKind uint8

// The kinds of device.
const (
	Keyboard DeviceKind = iota // with the mouse
	Gamepad                    // it has a standard mapping
	Joystick                   // it has only numbered axes, buttons and hats
)

// Names lists the kinds as scripts spell them.
func (DeviceKind) Names() []string { return []string{"keyboard", "gamepad", "joystick"} }

// Device describes something that a player can hold.
type Device struct {
	ID      string     `doc:"\"keyboard\", or \"pad0\" to \"pad15\"."`
	Name    string     `doc:"What its maker calls it."`
	Kind    DeviceKind `doc:"A gamepad has the standard controls, and a joystick only numbered ones."`
	Players []int      `doc:"Whom it was given to."`
}

// Devices lists the keyboard and whatever is plugged in.
func (p *Plugin) Devices() []Device {
	return recorded(p, "input.devices", func() []Device {
		all := []Device{{ID: keyboard.String(), Name: "Keyboard and mouse", Players: members(p.seats.owners[keyboard])}}
		for d, pad := range p.seats.pads {
			if pad.kind != Keyboard {
				all = append(all, Device{device(d).String(), pad.name, pad.kind, members(p.seats.owners[d])})
			}
		}
		return all
	})
}

// Players lists those who were given a device, or have joined with one.
func (p *Plugin) Players() []int {
	return recorded(p, "input.players", func() []int { return members(p.seats.seated()) })
}

func members(players uint8) []int {
	list := []int{}
	for ; players != 0; players &= players - 1 {
		list = append(list, bits.TrailingZeros8(players))
	}
	return list
}

func (s *seats) seated() (players uint8) {
	for _, owners := range s.owners {
		players |= owners
	}
	return players
}

// playersOf gives a device that is nobody's to the first player, until they have their own.
func (s *seats) playersOf(d device) uint8 {
	if s.owners[d] == 0 {
		return ^s.seated() & 1
	}
	return s.owners[d]
}

func (s *seats) devicesOf(player uint8) (set deviceSet) {
	for d := range device(deviceCount) {
		set |= deviceSet(s.playersOf(d)>>player&1) << d
	}
	return set
}

func (s *seats) unowned() (set deviceSet) {
	for d, owners := range s.owners {
		if owners == 0 {
			set |= 1 << d
		}
	}
	return set
}

func (s *seats) gamepads() (set deviceSet) {
	for d, pad := range s.pads {
		if pad.kind == Gamepad {
			set |= 1 << d
		}
	}
	return set
}

// isTwin reports whether a control also has a standard name, by which it is heard.
func (s *seats) isTwin(c Control) bool { return c.control.isRaw() && s.pads[c.device].kind == Gamepad }

func (s *seats) noteUse(d device) {
	for players := s.playersOf(d); players != 0; players &= players - 1 {
		s.lastUsed[bits.TrailingZeros8(players)] = d
	}
}

// Assign gives the player these devices, such as "keyboard" and "pad0", in place
// of any others. With none, the player leaves. Several players may share one.
// Until the first player has a device, they have all that are nobody's.
func (pl Player) Assign(devices ...string) error {
	var set deviceSet
	for _, name := range devices {
		d, err := findDevice(name)
		if err != nil {
			return fmt.Errorf("input: %w", err)
		}
		set |= 1 << d
	}
	pl.assign(set)
	return nil
}

func (pl Player) assign(set deviceSet) {
	s, bit := &pl.plugin.seats, uint8(1)<<pl.number
	for d := device(deviceCount); d > 0; {
		d--
		if s.owners[d] &^= bit; set.has(d) {
			s.owners[d], s.lastUsed[pl.number] = s.owners[d]|bit, d
		}
	}
	s.everSeated, pl.plugin.dirty = s.everSeated|bit, true
}

// JoinWith names the controls, such as "pad:start" and "enter", that give a device
// that is nobody's to the first player who has none. That press works no action,
// and the service signals "joined". With no controls, nobody can join.
func (p *Plugin) JoinWith(controls ...string) error {
	all, err := parseSwitches(controls)
	if err == nil {
		p.seats.joinWith = all
	}
	return err
}

// parseSwitches takes only plain keys and buttons.
func parseSwitches(controls []string) (all []binding, err error) {
	for _, text := range controls {
		b, err := parseBinding(text)
		if err == nil && (b.axis != noAxis || b.trigger != whileHeld || b.qualifiers != nil) {
			err = fmt.Errorf("%q is no plain key or button", text)
		}
		if err != nil {
			return nil, fmt.Errorf("input: %w", err)
		}
		all = append(all, b)
	}
	return all, nil
}

func among(switches []binding, on Control) bool {
	return slices.ContainsFunc(switches, func(b binding) bool { return b.has(on.device, on.control) })
}

// join reports whether a control's going down made a player of its device.
func (p *Plugin) join(on Control) bool {
	s := &p.seats
	free := bits.TrailingZeros8(^s.seated())
	if s.owners[on.device] != 0 || free >= MaxPlayers || s.isTwin(on) || !among(s.joinWith, on) {
		return false
	}
	p.Player(free).assign(1 << on.device)
	p.signal("joined", free, on.device.String())
	return true
}

func (p *Plugin) plug(e Event) {
	s, d := &p.seats, e.on.device
	was := s.pads[d]
	p.dirty = true
	if e.kind == eventUnplugged {
		if s.pads[d] = (pad{}); was.kind != Keyboard {
			p.signal("unplugged", d.String())
		}
		return
	}
	if s.pads[d] = (pad{e.name, Joystick}); e.kind == eventGamepad {
		s.pads[d].kind = Gamepad
	}
	if was.kind != Keyboard { // it has only gained a mapping
		return
	}
	// A pad that comes back under another number goes to the player who lost one.
	for lost := keyboard + 1; lost < deviceCount && s.owners[d] == 0; lost++ {
		if s.owners[lost] != 0 && s.pads[lost].kind == Keyboard && s.wasPlugged.has(lost) {
			s.owners[d], s.owners[lost] = s.owners[lost], 0
		}
	}
	s.wasPlugged |= 1 << d
	p.signal("plugged", d.String(), e.name)
}

// signal has the service emit between two ticks, as recorded input.
func (p *Plugin) signal(nameAndArgs ...any) {
	data, _ := json.Marshal(nameAndArgs) // strings and numbers always fit
	p.journal.Post(signalKind, data)
}

func (p *Plugin) openSignals() {
	p.journal.Handle(signalKind, func(data []byte) {
		var all []any
		if service, ok := p.app.Registry.Lookup(servicePath); ok && json.Unmarshal(data, &all) == nil && len(all) > 0 {
			name, _ := all[0].(string)
			p.app.Fail(p.app.Registry.Emit(service, name, all[1:]...))
		}
	})
}
